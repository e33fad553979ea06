package dev.gatun.solver.diagnosis.faults.usage;

import static dev.gatun.solver.diagnosis.evidence.Severity.NOTE;
import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.JobTime;
import dev.gatun.solver.diagnosis.evidence.Usage;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Loss;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.faults.node.CpuStarved;
import dev.gatun.solver.diagnosis.fix.Cause;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.report.Folded;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Some ranks take longer between communications than the others, which wait for them. */
@AutoService(Fault.class)
@About(topic = About.Topic.TIME, isOutside = true, tested = "real hardware for uneven work", text = """
        Some ranks are busy for longer than the rest, which wait for them: a note from 10% of the job's time, and a
        warning from 25%. It names the function that makes the difference. It blames the node if other processes take
        those ranks' cores, and suspects it if all its ranks are slower alike.
        """)
@Examples("""
        timed; time 0,1,2 0.3 0.7 0 -> warning | rank 3 on n1 is busy for 95% of the time, and the other ranks for 30%. It spends the difference in sweep | spread the work
        timed; time 0,1 0.3 0.7 0; usage.2.core_wait=0.6; usage.3.core_wait=0.6 -> warning | other processes take its cores | --exclude=n1
        timed; time 0,1 0.3 0.7 0 -> warning | all of that node's ranks are slower alike | --exclude=n1
        timed; time 0,1,2 0.3 0.7 0; time 3 0.3 0 0.7 -> warning | in write from dump (a.c:5) | every rank write
        timed; time 0,1,2 0.75 0.25 0 -> note | rank 3 | spread the work
        timed; time 0,1,2 0.88 0.12 0 -> quiet
        timed; time 0,1,2 0.75 0.25 0; usage.*.samples=20 -> quiet
        timed; time 0,1,2 0.3 0.7 0; usage.*.seconds=1 -> quiet
        """)
public final class LoadImbalance extends Fault {
    private static final double GRAVE = 0.25;
    private static final double NOTICEABLE = 0.1;

    public LoadImbalance() {
        super("load-imbalance", Need.USAGE, Need.PEERS);
    }

    /** The ranks that wait least, by more than sampling could make up. */
    static JobTime awaited(JobTime time) {
        double mean = time.mean(Usage::waiting);
        double least = time.ranks().stream().mapToDouble(Usage::waiting).min().orElse(0);
        // The least of many shares lies further out than the least of a few.
        double spread = Math.sqrt(Math.max(0.01, mean * (1 - mean)))
                * (1.5 + Math.sqrt(2 * Math.log(time.ranks().size())));
        return time.only(rank -> rank.waiting() <= least + (mean - least) / 3
                && mean - rank.waiting() > spread / Math.sqrt(rank.samples()));
    }

    /** The share of the job's time that even ranks would save. */
    static double loss(JobTime time) {
        JobTime awaited = awaited(time);
        return awaited.ranks().isEmpty() ? 0 : time.mean(Usage::waiting) - awaited.mean(Usage::waiting);
    }

    /** Ranks that must take turns on a core wait for each other for that reason alone. */
    static Optional<JobTime> withCoresEnough(Evidence job, Findings found) {
        return found.has(ThreadsOversubscribed.class) || found.has(CpuStarved.class)
                ? Optional.empty()
                : JobTime.toJudge(job);
    }

    @Override
    public void check(Evidence job, Findings found) {
        withCoresEnough(job, found).filter(time -> loss(time) >= NOTICEABLE).ifPresent(time -> {
            JobTime slow = awaited(time);
            Set<Integer> suspects = Set.copyOf(slow.numbers());
            JobTime rest = time.only(rank -> !suspects.contains(rank.rank()));
            boolean one = suspects.size() == 1;
            String who = Folded.ranks(slow.numbers())
                    + (slow.hosts().size() == 1 ? " on " + slow.hosts().getFirst() : "");
            Cause cause = cause(slow, rest);
            found.addLoss(
                    loss(time) >= GRAVE ? WARNING : NOTE,
                    slow.ranks(),
                    who + (one ? " is" : " are") + " busy for " + Text.percent(1 - slow.mean(Usage::waiting))
                            + " of the time, and the other ranks for " + Text.percent(1 - rest.mean(Usage::waiting))
                            + ". " + cause.evidence()
                            + rest.spots(spot -> !isWork(spot)).stream()
                                    .findFirst()
                                    .map(spot -> ". The others wait in " + spot.place())
                                    .orElse(""),
                    cause.fix(),
                    new Loss(loss(time), time.cost(loss(time)), "waiting for " + who));
        });
    }

    private static Cause cause(JobTime slow, JobTime rest) {
        String host = slow.hosts().getFirst();
        double excess = rest.mean(Usage::waiting) - slow.mean(Usage::waiting);
        boolean wholeNode = slow.hosts().size() == 1 && !rest.hosts().contains(host);
        String subject = slow.ranks().size() == 1 ? "It spends" : "They spend";
        double crowding = slow.mean(Usage::coreWait) - rest.mean(Usage::coreWait);
        if (crowding > excess / 2) {
            return new Cause(
                    "The node is at fault, not the work: other processes take its cores, and "
                            + subject.toLowerCase(Locale.ROOT) + " " + Text.percent(slow.mean(Usage::coreWait))
                            + " of the time waiting for one",
                    wholeNode
                            ? Fix.withoutNode(host, "or see what else runs there")
                            : Fix.manual("top", "on that node, to see what else runs on those cores"));
        }
        Map<String, Double> usual = rest.spots(LoadImbalance::isWork).stream()
                .collect(Collectors.toMap(Usage.Spot::place, Usage.Spot::share, Double::sum));
        List<Usage.Spot> own = slow.spots(LoadImbalance::isWork);
        Optional<Usage.Spot> extra = own.stream()
                .max(Comparator.comparingDouble(spot -> spot.share() - usual.getOrDefault(spot.place(), 0.0)));
        String where = extra.map(spot -> " in " + spot.place()).orElse(" outside MPI");
        double factor = (1 - slow.mean(Usage::waiting)) / Math.max(0.01, 1 - rest.mean(Usage::waiting));
        boolean alike = own.stream()
                .allMatch(spot -> Math.abs(spot.share() - factor * usual.getOrDefault(spot.place(), 0.0)) < 0.15);
        if (wholeNode && slow.ranks().size() > 1 && alike) {
            return new Cause(
                    "The node may be slow: all of that node's ranks are slower alike, most of all" + where,
                    Fix.withoutNode(host, "if the same ranks are then slow on another node, they have more work"));
        }
        return new Cause(
                subject + " the difference" + where,
                Fix.of()
                        .noting(
                                switch (extra.map(Usage.Spot::kind).orElse(Usage.Kind.COMPUTE)) {
                                    case IO -> "write less or less often, or have every rank write its own part";
                                    case IDLE -> "see what it waits for there";
                                    default ->
                                        "spread the work of that function more evenly over the ranks"
                                                + (wholeNode ? "; if it is even, try without that node" : "");
                                }));
    }

    private static boolean isWork(Usage.Spot spot) {
        return spot.kind() != Usage.Kind.COMMUNICATION;
    }
}
