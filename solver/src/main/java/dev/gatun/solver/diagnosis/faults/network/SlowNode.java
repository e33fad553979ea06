package dev.gatun.solver.diagnosis.faults.network;

import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.links.Edge;
import dev.gatun.solver.diagnosis.links.Metric;
import dev.gatun.solver.diagnosis.links.Ports;
import dev.gatun.solver.diagnosis.links.Suspect;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** A node's links are slow with nearly all its peers. */
@AutoService(Fault.class)
@About(topic = About.Topic.MEASURED, tested = "real hardware (throttled by `tc`)", text = """
        A node's links are slow with its peers, in either direction, and theirs are sound. [Links](links.md#verdicts)
        has the limits. `hosts` is that node alone, and `ranks` the rank whose card or GPU it is. Leave it out with
        `--exclude`.
        """)
@Examples("""
        slow-node -> warning | n1 is slow with 3 of 3 peers | --exclude=n1
        sound-pairs -> quiet
        """)
public final class SlowNode extends Fault {

    public SlowNode() {
        super("slow-node", Need.NODES, Need.LINKS);
    }

    @Override
    public void check(Evidence job, Findings found) {
        List<Suspect> nodes = found.linkVerdicts().slowNodes();
        if (nodes.isEmpty()) {
            return;
        }
        Ports ports = new Ports(job);
        for (Suspect suspect : nodes) {
            RankFacts rank = suspect.node().orElseThrow();
            String port = suspect.slow().getFirst().isWithinNode()
                    ? ""
                    : ports.of(rank)
                            .flatMap(own -> own.gigabitsPerSecond()
                                    .map(speed -> "; its " + own.name() + " states " + Text.figure(speed) + " Gb/s"))
                            .orElse("");
            found.add(
                    WARNING,
                    rank,
                    SuspectText.end(job, rank) + " is slow with "
                            + suspect.slow().size() + " of "
                            + Text.count(suspect.among().size(), "peer") + ": " + figures(suspect, rank)
                            + SuspectText.against(suspect) + port,
                    Fix.withoutNode(rank.host()));
        }
    }

    private static String figures(Suspect suspect, RankFacts rank) {
        return suspect.standard().metric() == Metric.LATENCY
                ? SuspectText.figure(suspect)
                : "it sends at " + median(suspect, edge -> edge.from(rank)) + " and receives at "
                        + median(suspect, edge -> edge.from(edge.across(rank))) + " GB/s";
    }

    private static String median(Suspect suspect, ToDoubleFunction<Edge> speed) {
        return Text.figure(suspect.slow().stream()
                .mapToDouble(speed)
                .sorted()
                .toArray()[suspect.slow().size() / 2]);
    }

    @Override
    public boolean blamesNodes() {
        return true;
    }
}
