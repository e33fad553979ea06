package dev.gatun.solver.diagnosis.faults.node;

import static dev.gatun.solver.diagnosis.evidence.Severity.NOTE;

import com.google.auto.service.AutoService;
import dev.gatun.solver.base.text.KernelText;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.Measurement;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.fix.Want;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One rank computes far more slowly than those like it. A sweep is brief, so this is only ever a note. */
@AutoService(Fault.class)
@About(topic = About.Topic.MEASURED, tested = "real hardware", text = """
        A rank's sweep ran at under 60% of the median of those like it: on the same model of GPU and sharing it as
        much, or with as many threads and as many ranks on its node. It is first timed up to four more times, and
        keeps its best. Binding is blamed only if its cores have more threads than they can run; where all ranks'
        have, nothing is said. It is a note.
        """)
@Examples("""
        cpu-job; measurements.*.threads=8; facts.2.node.cpus='0-3'; measurements.2.sweep_glups=400 \
            -> note | more threads than they can run | --cpus-per-task=8
        measurements.2.sweep_glups=200 -> note | 25% of the median | --exclude=n1
        cpu-job; measurements.2.threads=4; measurements.2.sweep_glups=300 -> quiet
        cpu-job; measurements.*.threads=9; measurements.2.sweep_glups=300 -> quiet
        facts.2.cuda.visible.0.name='V100'; measurements.2.sweep_glups=300 -> quiet
        """)
public final class SlowRank extends Fault {

    private record Timed(RankFacts rank, Measurement measured) {
        double rate() {
            return measured.sweepGlups().orElseThrow();
        }
    }

    private static final double SLOW = 0.6;

    public SlowRank() {
        super("slow-rank", Need.PEERS, Need.SWEEP);
    }

    @Override
    public void check(Evidence job, Findings found) {
        Map<Object, List<Timed>> alike = new LinkedHashMap<>();
        for (Measurement measured : job.measurements()) {
            for (RankFacts rank : job.ranksNumbered(measured.rank())) {
                if (measured.hasSweep() && !found.has(CpuStarved.class, rank)) {
                    alike.computeIfAbsent(kind(job, rank, measured), _ -> new ArrayList<>())
                            .add(new Timed(rank, measured));
                }
            }
        }
        for (List<Timed> group : alike.values()) {
            group.sort(Comparator.comparingDouble(Timed::rate));
            Timed median = group.get(group.size() / 2);
            // Where even the typical rank must take turns, the scheduler decides who is slow.
            if (!isCrowded(job, median)) {
                Map<Object, List<Timed>> byHost = new LinkedHashMap<>();
                group.stream()
                        .filter(timed -> timed.rate() < SLOW * median.rate())
                        .forEach(timed -> byHost.computeIfAbsent(
                                        List.of(timed.rank().host(), isCrowded(job, timed)), _ -> new ArrayList<>())
                                .add(timed));
                byHost.values().forEach(slow -> report(found, slow, median, isCrowded(job, slow.getFirst())));
            }
        }
    }

    /** A GPU is shared by the ranks on it, and a node's memory by all its ranks. */
    private static Object kind(Evidence job, RankFacts rank, Measurement measured) {
        List<RankFacts> node = job.nodeOf(rank);
        long sharers = node.stream()
                .filter(other -> other.cuda().chosen().equals(rank.cuda().chosen()))
                .count();
        return rank.cuda()
                .gpu()
                .<Object>map(gpu -> List.of(gpu.name(), sharers))
                .orElse(List.of(measured.threads(), node.size()));
    }

    /** Whether more threads would use its cores than there are, if each rank spreads its own evenly. */
    private static boolean isCrowded(Evidence job, Timed timed) {
        Set<Integer> cores = Set.copyOf(KernelText.numbers(timed.rank().node().cpus()));
        double threads = 0;
        for (RankFacts other : job.nodeOf(timed.rank())) {
            List<Integer> its = KernelText.numbers(other.node().cpus());
            threads += (double) timed.measured().threads()
                    * its.stream().filter(cores::contains).count()
                    / Math.max(1, its.size());
        }
        return threads > 1.01 * cores.size();
    }

    private static void report(Findings found, List<Timed> slow, Timed median, boolean crowded) {
        Timed timed = slow.getFirst();
        String evidence = (slow.size() == 1 ? "its" : "the slowest one's") + " sweep ran at "
                + Math.round(100 * timed.rate() / median.rate()) + "% of the median of the ranks like it, at best in "
                + Text.count(timed.measured().sweepRepeats().orElse(0) + 1L, "timing");
        Fix fix = Fix.withoutNode(timed.rank().host(), "if it is slow again");
        if (crowded) {
            evidence += ", and its cores (" + timed.rank().node().cpus() + ") have more threads than they can run";
            fix = Fix.of(Want.CORES_PER_RANK.ask(timed.measured().threads()));
        }
        found.add(NOTE, slow.stream().map(Timed::rank).toList(), evidence + "; every rank waits for the slowest", fix);
    }
}
