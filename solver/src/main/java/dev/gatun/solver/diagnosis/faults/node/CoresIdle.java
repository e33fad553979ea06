package dev.gatun.solver.diagnosis.faults.node;

import static dev.gatun.solver.diagnosis.evidence.Severity.NOTE;
import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.JobTime;
import dev.gatun.solver.diagnosis.evidence.Linking;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.evidence.Usage;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Found;
import dev.gatun.solver.diagnosis.faults.Remedy;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.fix.Want;
import dev.gatun.solver.diagnosis.platform.Platform;
import java.util.List;
import java.util.OptionalLong;

/** A job on CPUs is bound to few of the cores that it may use, or keeps few busy. */
@AutoService(Fault.class)
@About(topic = About.Topic.LAUNCH, tested = "written facts only", text = """
        A CPU run is bound to under half of the cores that Slurm gave it; `mpirun -n 2` binds each rank to one.
        Outside Slurm it is a note. Use `--bind-to none`, `--map-by slot:PE=n` or `srun --cpus-per-task`. Under
        `watch` and `attach` it goes by the threads that were busy instead.
        """)
@Examples("""
        cpu-job; node.cpus='$L' -> warning | 2 cores of the 16 | --cpus-per-task=8
        cpu-job; no-slurm; cuda.installed=0; node.cpus='$L'; start.launcher_cpus=16 -> note | of the 16 | --bind-to none
        timed; cuda.used=false -> warning | 16 cores on a node, and its ranks there keep only 2 threads busy | fewer cores
        timed; cuda.used=false; usage.*.threads=8 -> quiet
        node.cpus='$L' -> quiet
        cpu-job; env.SLURM_CPUS_ON_NODE='32' -> quiet
        cpu-job; program; node.cpus='$L' -> quiet
        """)
public final class CoresIdle extends Fault {

    public CoresIdle() {
        super("cores-idle");
    }

    @Override
    public void check(Evidence job, Findings found) {
        if (JobTime.toJudge(job).isPresent()) {
            job.nodes().forEach(node -> unused(job, found, node));
            return;
        }
        // A program with no threads has no use for more cores.
        if (!job.ranMpi()
                || job.ranks().stream()
                        .allMatch(rank -> rank.cuda().isUsed()
                                || !rank.program().map(Linking::openMp).orElse(true))) {
            return;
        }
        for (List<RankFacts> node : job.nodes()) {
            OptionalLong allocated = node.getFirst().count(Platform.Meaning.CORES_ON_NODE);
            long offered = node.getFirst().coresOffered();
            long cores = CpuStarved.cores(node);
            // Half is what binding to one hardware thread of each core leaves.
            if (2 * cores < offered && node.stream().noneMatch(rank -> found.has(CpuStarved.class, rank))) {
                // With no scheduler the cores are merely there, and leaving them idle may be meant.
                found.add(
                        allocated.isPresent() && job.checked().isEmpty() ? WARNING : NOTE,
                        node,
                        "a node's ranks are bound to " + Text.count(cores, "core") + " of the " + offered
                                + " that the job may use there",
                        Fix.of(Want.CORES_PER_RANK.ask(offered / node.size())));
            }
        }
    }

    /** Where the threads were seen, they say more than the binding does. A job on GPUs often gets cores that it did not ask for. */
    private static void unused(Evidence job, Findings found, List<RankFacts> node) {
        long given = node.getFirst().count(Platform.Meaning.CORES_ON_NODE).orElse(0);
        List<Usage> ranks = job.usageOn(node.getFirst().host());
        int threads = ranks.stream().mapToInt(Usage::threads).sum();
        // Threads that wait for a core are bound badly, which is another fault.
        boolean crowded = ranks.stream().anyMatch(rank -> rank.threads() > 1 && rank.coreWait() > Usage.CROWDED);
        if (threads >= node.size() && 2L * threads < given && !job.usesGpus() && !crowded) {
            found.add(
                    WARNING,
                    node,
                    "the job has " + given + " cores on a node, and its ranks there keep only "
                            + Text.count(threads, "thread") + " busy",
                    Fix.of()
                            .noting(
                                    "start more ranks or threads, or ask for fewer cores, unless the nodes were taken for their memory"));
        }
    }

    @Override
    public List<Remedy> remedies(Evidence job, List<Found> own) {
        return job.fails()
                ? List.of()
                : List.of(Remedy.of("the binding leaves the program's threads too few cores", Want.NO_BINDING.ask()));
    }
}
