package dev.gatun.solver.diagnosis.faults.usage;

import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.base.host.Cgroups;
import dev.gatun.solver.base.text.KernelText;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.JobTime;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.evidence.Usage;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Found;
import dev.gatun.solver.diagnosis.faults.Loss;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.faults.Remedy;
import dev.gatun.solver.diagnosis.faults.script.ScriptThreads;
import dev.gatun.solver.diagnosis.fix.Cause;
import dev.gatun.solver.diagnosis.fix.Change;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.fix.Want;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A node's ranks run more threads than they have cores, or their threads are piled on a few. */
@AutoService(Fault.class)
@About(topic = About.Topic.TIME, isOutside = true, tested = "real hardware", text = """
        A node's busy threads outnumber their cores, or are pinned on a few, and wait for a core for over a fifth of
        the time. Imbalance and communication are then not judged, since they follow from it. In a script,
        `OMP_NUM_THREADS` is more than a task has cores.
        """)
@Examples("""
        batch -N2 --ntasks-per-node=8 -c 2~export OMP_NUM_THREADS=16~srun ./app -> warning | 16 threads on 2 cores | export OMP_NUM_THREADS=2
        batch -n 8~export OMP_NUM_THREADS=$SLURM_NTASKS~srun ./app -> warning | 8 threads on 1 core | export OMP_NUM_THREADS=1
        batch -c 4~OMP_NUM_THREADS=16 ./app -> warning | 16 threads on 4 cores | export OMP_NUM_THREADS=4
        batch -N1 -n 4~export OMP_NUM_THREADS=$SLURM_CPUS_ON_NODE~srun ./app -> warning | every core | SLURM_CPUS_PER_TASK
        batch #PBS -l select=2:ncpus=32:mpiprocs=8~export OMP_NUM_THREADS=8~mpiexec ./app -> warning | 8 threads on 4 cores | OMP_NUM_THREADS=4
        batch -N2 --ntasks-per-node=8 -c 4~export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK~srun ./app -> quiet
        batch -N2~export OMP_NUM_THREADS=7~srun -n 16 -c 7 ./app -> quiet
        timed; usage.*.threads=16; usage.*.core_wait=0.5 -> warning | 32 busy threads of 2 ranks on a node share 16 cores | export OMP_NUM_THREADS=8
        timed; usage.*.threads=16; usage.*.core_wait=0.5; env.OPENBLAS_NUM_THREADS='16' -> warning | 50% | OPENBLAS_NUM_THREADS=8
        timed; usage.*.threads=8; usage.*.core_wait=0.9; node.cpus='$L' -> warning | of the 16 that the job may use | --cpus-per-task=8
        timed; usage.*.threads=4; usage.*.core_wait=0.7; usage.*.thread_cores=['$L', '$L', '$L', '$L']; env.OMP_PROC_BIND='master' \
        -> warning | ran on only 2 of their 16 cores | unset OMP_PROC_BIND
        timed; usage.*.threads=16; usage.*.core_wait=0.05 -> quiet
        timed; usage.*.threads=8 -> quiet
        timed; usage.*.core_wait=0.5; usage.3.host='n0'; node.cpus='$L' -> quiet
        """)
public final class ThreadsOversubscribed extends Fault {
    /** OpenMP's first: the libraries of linear algebra obey it unless their own is set. */
    private static final List<String> COUNTS = List.of(
            "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS", "JULIA_NUM_THREADS");

    private static final List<String> PINS =
            List.of("OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY", "KMP_AFFINITY");

    /** It goes by the kernel's exact counts and not by samples, so a short run will do. */
    private static final double LEAST_SECONDS = 1;

    public ThreadsOversubscribed() {
        super("threads-oversubscribed", Need.USAGE);
    }

    @Override
    public List<String> variables() {
        return Stream.of(COUNTS, PINS, List.of("OMP_WAIT_POLICY"))
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public List<Evidence.Source> judgesAlone() {
        return List.of(Evidence.Source.SCRIPT);
    }

    @Override
    public void check(Evidence job, Findings found) {
        job.script().ifPresent(script -> ScriptThreads.check(script, found));
        Map<Cause, List<Usage>> ranksByCause = new LinkedHashMap<>();
        // It needs no stacks.
        for (List<RankFacts> ranks : job.nodes()) {
            // A rank that died before its cores were read must not count as another's thread.
            Set<Integer> known = ranks.stream().map(RankFacts::rank).collect(Collectors.toSet());
            JobTime node = new JobTime(job.usageOn(ranks.getFirst().host()).stream()
                    .filter(rank -> known.contains(rank.rank()))
                    .toList());
            if (node.seconds() >= LEAST_SECONDS && !job.isStalled()) {
                cause(ranks, node)
                        .ifPresent(cause -> ranksByCause
                                .computeIfAbsent(cause, _ -> new ArrayList<>())
                                .addAll(node.ranks()));
            }
        }
        ranksByCause.forEach((cause, ranks) -> {
            double wait = new JobTime(ranks).mean(Usage::coreWait);
            found.addLoss(
                    WARNING,
                    ranks,
                    cause.evidence() + ", and waited for one " + Text.percent(wait) + " of the time",
                    cause.fix(),
                    // It is the cause of whatever else these ranks seem to lose.
                    new Loss(
                            1,
                            "up to most of the job's time: threads that spin for each other then lose far more than they wait",
                            "threads that fight for too few cores"));
        });
    }

    private static Optional<Cause> cause(List<RankFacts> ranks, JobTime node) {
        int threads = node.ranks().stream().mapToInt(Usage::threads).sum();
        if (threads <= ranks.size() || node.mean(Usage::coreWait) < Usage.CROWDED) {
            return Optional.empty();
        }
        RankFacts first = ranks.getFirst();
        long quota = (long) first.node().cpuQuotas().stream()
                .mapToDouble(Cgroups.Limit::amount)
                .min()
                .orElse(Integer.MAX_VALUE);
        long cores = Math.max(
                1, Math.min(quota, count(ranks.stream().map(rank -> rank.node().cpus()))));
        long offered = Math.min(quota, first.coresOffered());
        long used = count(node.ranks().stream().flatMap(rank -> rank.threadCores().stream()));
        String who = threads + " busy threads of " + Text.count(ranks.size(), "rank") + " on a node ";
        if (threads > cores && threads <= offered) {
            return Optional.of(new Cause(
                    who + "are bound to " + Text.count(cores, "core") + " of the " + offered + " that the job may use",
                    Fix.of(Want.CORES_PER_RANK.ask(Math.ceilDiv(threads, ranks.size())))));
        }
        if (threads > cores) {
            String each = Long.toString(Math.max(1, cores / ranks.size()));
            return Optional.of(new Cause(
                    who + "share " + Text.count(cores, "core"),
                    Fix.of(COUNTS.stream()
                                    .filter(name -> name.equals(COUNTS.getFirst())
                                            || first.variable(name).isPresent())
                                    .map(name -> Change.set(name, each))
                                    .toList())
                            .noting("and the program's own option for threads, if it has one")));
        }
        if (used > 0 && used < threads) {
            String[] pins = PINS.stream()
                    .filter(name -> first.variable(name).isPresent())
                    .toArray(String[]::new);
            return Optional.of(
                    new Cause(
                            who + "ran on only " + used + " of their " + cores + " cores",
                            pins.length > 0
                                    ? Fix.unset(pins)
                                    : Fix.of()
                                            .noting(
                                                    "the program pins its own threads: turn that off, or give each rank cores of its own")));
        }
        return Optional.empty();
    }

    private static long count(Stream<String> coreLists) {
        return coreLists
                .flatMap(list -> KernelText.numbers(list).stream())
                .distinct()
                .count();
    }

    @Override
    public List<Remedy> remedies(Evidence job, List<Found> own) {
        return own.isEmpty() || job.fails()
                ? List.of()
                : List.of(
                        Remedy.of("the binding leaves the threads too few cores", Want.NO_BINDING.ask()),
                        // For a program that chooses the number of its threads itself.
                        Remedy.of("threads spin while they wait", Change.set("OMP_WAIT_POLICY", "passive")));
    }
}
