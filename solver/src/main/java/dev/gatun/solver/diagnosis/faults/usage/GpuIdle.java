package dev.gatun.solver.diagnosis.faults.usage;

import static dev.gatun.solver.diagnosis.evidence.Severity.NOTE;
import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.JobTime;
import dev.gatun.solver.diagnosis.evidence.Profile;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.evidence.Usage;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Loss;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.faults.gpu.GpuShared;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.platform.Platform;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The job has GPUs that it does not use, or does not keep busy. */
@AutoService(Fault.class)
@About(topic = About.Topic.TIME, isOutside = true, tested = "a stand-in for NVML only", text = """
        The GPUs are busy for under 60% of the time, or for a warning 30%; or the scheduler gave the job a GPU that
        did no work.
        """)
@Examples("""
        timed; gpus 0.1 1 -> warning | busy for 10% of the time, while the ranks spend 95% on compute, most of it in sweep | to the GPU
        timed; gpus 0.95 1; profile.gpus.1.ranks=[]; profile.gpus.1.use=0 -> warning | 1 GPU that the job was given | fewer
        timed; gpus 0.5 1 -> note | 50% | to the GPU
        timed; gpus 0.95 1 -> quiet
        timed; gpus 0.1 1; failed; usage.*.seconds=6; usage.*.cpu_seconds=6 -> quiet
        timed; gpus 0.95 1; profile.gpus.1.ranks=[]; profile.gpus.1.use=0; no-slurm -> quiet
        """)
public final class GpuIdle extends Fault {
    private static final double GRAVE = 0.3;
    private static final double NOTICEABLE = 0.6;

    public GpuIdle() {
        super("gpu-idle", Need.USAGE);
    }

    @Override
    public void check(Evidence job, Findings found) {
        JobTime.toJudge(job).ifPresent(time -> {
            List<Profile.Gpu> used = job.profile().gpus().stream()
                    .filter(gpu -> !gpu.ranks().isEmpty())
                    .toList();
            double use = used.stream().mapToDouble(Profile.Gpu::use).average().orElse(1);
            if (use < NOTICEABLE) {
                starved(found, time, use);
            }
            if (!found.has(GpuShared.class)) {
                unused(job, found);
            }
        });
    }

    private static void starved(Findings found, JobTime time, double use) {
        Usage.Kind most = Collections.max(List.of(Usage.Kind.values()), Comparator.comparingDouble(time::share));
        String advice = switch (most) {
            case COMPUTE -> "move that work to the GPU, or overlap it with the kernels";
            case GPU_WAIT -> "the time goes on launches, copies and allocations: make fewer and larger ones";
            case COMMUNICATION -> "overlap messages with the kernels, or use fewer GPUs";
            case IO, IDLE -> "read and prepare the next data while the GPU works";
        };
        found.addLoss(
                use < GRAVE ? WARNING : NOTE,
                List.of(),
                "the GPUs are busy for " + Text.percent(use) + " of the time, while the ranks spend "
                        + Text.percent(time.share(most)) + " on " + most.words + time.mostly(most),
                Fix.of().noting(advice),
                new Loss(
                        1 - use,
                        "the GPUs stand idle for " + time.cost(1 - use),
                        "its host's side, which keeps the GPUs waiting"));
    }

    /** Only a scheduler's count says that a GPU is the job's. Where the site does not confine devices, others' show too. */
    private static void unused(Evidence job, Findings found) {
        Map<String, List<Profile.Gpu>> byHost =
                job.profile().gpus().stream().collect(Collectors.groupingBy(Profile.Gpu::host));
        for (List<RankFacts> node : job.nodes()) {
            List<Profile.Gpu> seen = byHost.getOrDefault(node.getFirst().host(), List.of());
            long given = node.getFirst().count(Platform.Meaning.GPUS_ON_NODE).orElse(0);
            long idle = Math.min(seen.size(), given)
                    - seen.stream()
                            .filter(gpu -> !gpu.ranks().isEmpty() || gpu.use() > 0)
                            .count();
            if (idle > 0) {
                found.add(
                        WARNING,
                        node,
                        Text.count(idle, "GPU") + " that the job was given on a node, of " + given + ", did no work",
                        Fix.of()
                                .noting(
                                        "ask for fewer, or start a rank for each; if none was used, see whether the program was built for GPUs"));
            }
        }
    }
}
