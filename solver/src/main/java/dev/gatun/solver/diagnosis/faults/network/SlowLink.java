package dev.gatun.solver.diagnosis.faults.network;

import static dev.gatun.solver.diagnosis.evidence.Severity.NOTE;
import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.base.text.Invocation;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.fix.Want;
import dev.gatun.solver.diagnosis.links.Edge;
import dev.gatun.solver.diagnosis.links.Metric;
import dev.gatun.solver.diagnosis.links.Suspect;
import java.util.List;

/** The link between two ranks is slow though each is sound with others, or no link is sound. */
@AutoService(Fault.class)
@About(topic = About.Topic.MEASURED, tested = "real hardware (throttled by `tc`)", text = """
        Two nodes, or two GPUs of one, are slow with each other and sound with the rest. Or there are only two nodes,
        or all links are slow, and they fall far short of the ports' speed; or they miss a floor that you set.
        """)
@Examples("""
        slow-link -> warning | the link from n3 to n2 carries 0.1 GB/s | --exclude=n3
        slow-link; measurements.3.alone.0.gigabytes_per_second=20 -> quiet
        """)
public final class SlowLink extends Fault {

    public SlowLink() {
        super("slow-link", Need.PEERS, Need.LINKS, Need.NODES_OR_FLOOR);
    }

    @Override
    public void check(Evidence job, Findings found) {
        List<Suspect> unconfirmed = found.linkVerdicts().unconfirmed();
        if (!unconfirmed.isEmpty()) {
            found.add(
                    NOTE,
                    unconfirmed.stream()
                            .flatMap(suspect -> suspect.ranks().stream())
                            .toList(),
                    Text.count(unconfirmed.size(), "more suspect")
                            + " could not be measured again in the time allowed; the worst has "
                            + SuspectText.figure(unconfirmed.getFirst()) + SuspectText.against(unconfirmed.getFirst()),
                    Fix.manual(
                            "srun --nodelist=SOME " + Invocation.COMMAND + " doctor --pairs all",
                            "on fewer nodes, with these among them"));
        }
        for (Suspect suspect : found.linkVerdicts().slowLinks()) {
            if (suspect.slow().size() == 1) {
                one(job, found, suspect, suspect.slow().getFirst());
            } else {
                found.add(
                        WARNING,
                        suspect.ranks(),
                        suspect.slow().size() + " of " + suspect.among().size() + " links are slow: "
                                + SuspectText.figure(suspect) + SuspectText.against(suspect),
                        Fix.of(Want.PARTITION.ask("OTHER"))
                                .noting("no one node is at fault: send this report to the site's administrators"));
            }
        }
    }

    private static void one(Evidence job, Findings found, Suspect suspect, Edge edge) {
        RankFacts sender = edge.forward() <= edge.backward() ? edge.first() : edge.second();
        RankFacts receiver = edge.across(sender);
        String figures = suspect.standard().metric() == Metric.LATENCY
                ? " has " + SuspectText.figure(suspect)
                : " carries " + SuspectText.figure(suspect) + " (and " + Text.figure(edge.from(receiver)) + " back)";
        String other = job.nodes().size() == 2
                ? "or the other: doctor --pairs all on three nodes or more tells which"
                : "or the other end, and tell the site's administrators";
        found.add(
                WARNING,
                suspect.ranks(),
                "the link from " + SuspectText.end(job, sender) + " to " + SuspectText.end(job, receiver) + figures
                        + SuspectText.against(suspect),
                edge.isWithinNode() ? Fix.withoutNode(sender.host()) : Fix.withoutNode(sender.host(), other));
    }

    @Override
    public boolean blamesNodes() {
        return true;
    }
}
