package dev.gatun.solver.diagnosis.faults.node;

import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.base.text.Ulimit;
import dev.gatun.solver.diagnosis.evidence.Conditions;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.Head;
import dev.gatun.solver.diagnosis.evidence.Symptom;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Found;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.faults.Remedy;
import dev.gatun.solver.diagnosis.fix.Change;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.fix.Want;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A resource limit is too low for MPI. */
@AutoService(Fault.class)
@About(topic = About.Topic.LAUNCH, isOutside = true, tested = "real hardware (open files)", text = """
        A limit on open files, processes, file size or memory is too low for MPI: `Too many open files`. Raise it, or
        use `srun --propagate=NONE`.
        """)
@Examples("""
        failed; conditions.limits=[{'name': 'nofile', 'soft': 20, 'hard': 20}] -> warning | (ulimit -n) is 20 | ulimit -n 4096
        conditions.limits=[{'name': 'nofile', 'soft': 20, 'hard': 20}] -> quiet
        """)
public final class LimitTooLow extends Fault {

    /** By prlimit's names. Below these, MPI itself may fail. */
    private static final Map<String, Long> AMPLE = Map.of(
            "nofile", 1024L, "nproc", 1024L, "fsize", 1L << 30, "stack", 1L << 20, "as", 8L << 30, "data", 8L << 30,
            "cpu", 600L);

    public LimitTooLow() {
        super("limit-too-low", Need.LINE);
    }

    @Override
    public void check(Evidence job, Findings found) {
        if (job.fails()) {
            for (Conditions.Limit limit : low(job)) {
                Fix fix = Fix.of(new Change.Limit(limit.name(), wanted(limit), limit.hard() < wanted(limit)))
                        .noting(
                                "in place of the ulimit that lowered it; a hard limit of the site's needs its administrators");
                found.add(WARNING, describe(limit) + ", which may be too low for MPI", fix);
            }
        }
    }

    private static Collection<Conditions.Limit> low(Evidence job) {
        Map<String, Conditions.Limit> least = new TreeMap<>();
        Stream.concat(job.conditions().stream(), job.head().map(Head::conditions).stream())
                .flatMap(own -> own.limits().stream())
                .filter(limit -> limit.soft() < AMPLE.getOrDefault(limit.name(), 0L))
                .forEach(limit ->
                        least.merge(limit.name(), limit, (one, other) -> one.soft() <= other.soft() ? one : other));
        return least.values();
    }

    private static String describe(Conditions.Limit limit) {
        return "the limit on " + Ulimit.of(limit.name()).describe(limit.soft());
    }

    private static long wanted(Conditions.Limit limit) {
        return limit.name().matches("nofile|nproc") ? 4096 : Long.MAX_VALUE;
    }

    @Override
    public List<Symptom> symptoms() {
        return List.of(
                Symptom.error(
                        "the limit on open files is too low for this many ranks",
                        Fix.manual("ulimit -Sn \"$(ulimit -Hn)\"", ""),
                        "Too many open files",
                        "the maximal number of files that could be opened simultaneously",
                        "The system limit on number of pipes a process can open was reached",
                        "The system limit on number of network connections a process can open"),
                Symptom.error(
                        "the limit on processes and threads is too low",
                        Fix.manual("ulimit -Su \"$(ulimit -Hu)\"", ""),
                        "fork: Resource temporarily unavailable",
                        "fork: retry: ",
                        "pthread_create*Resource temporarily unavailable",
                        "Thread creation failed: Resource temporarily unavailable",
                        "The system limit on number of children a process can have was reached"),
                Symptom.error(
                        "the limit on a file's size is too low, even for the files that MPI shares memory by",
                        Fix.of(new Change.Limit("fsize", Long.MAX_VALUE, true)),
                        "File size limit exceeded",
                        "File too large"));
    }

    @Override
    public List<Remedy> remedies(Evidence job, List<Found> own) {
        List<Remedy> remedies = new ArrayList<>();
        for (Conditions.Limit limit : low(job)) {
            String cause = describe(limit) + ", too low for MPI";
            if (limit.hard() > limit.soft()) {
                remedies.add(
                        Remedy.of(cause, new Change.Limit(limit.name(), Math.min(limit.hard(), wanted(limit)), false)));
            }
            remedies.add(Remedy.of(cause + ", and the launcher passes it on to the ranks", Want.NODE_LIMITS.ask()));
        }
        // The program may need more than MPI does.
        List<Conditions.Limit> soft = job.conditions().stream()
                .limit(job.activity().isPresent() ? 1 : 0)
                .flatMap(seen -> seen.limits().stream())
                .filter(limit -> limit.soft() < limit.hard() && !limit.name().equals("stack"))
                .toList();
        for (Conditions.Limit limit : soft) {
            remedies.add(Remedy.of(
                    describe(limit) + ", too low for the program",
                    new Change.Limit(limit.name(), limit.hard(), false)));
        }
        return remedies;
    }
}
