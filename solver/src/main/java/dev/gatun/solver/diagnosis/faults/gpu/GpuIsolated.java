package dev.gatun.solver.diagnosis.faults.gpu;

import static dev.gatun.solver.diagnosis.evidence.Severity.NOTE;
import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.evidence.Symptom;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Found;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.faults.Remedy;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.fix.Want;
import java.util.List;
import java.util.Optional;

/** The scheduler or a container keeps each task from its neighbours' GPUs. */
@AutoService(Fault.class)
@About(topic = About.Topic.GPU, tested = "written facts only", text = """
        A rank may not open its neighbour's GPU, as under `--gpus-per-task` or `--gpu-bind` where Slurm confines
        devices: `cuIpcOpenMemHandle failed: invalid argument`. It goes by the device files, since
        `CUDA_VISIBLE_DEVICES` alone does not stop CUDA IPC. `--halo auto` then tries no direct path. In a script,
        where nothing shows that it hurts, it is a note. Use `--gpu-bind=none` or, from Slurm 23.11,
        `--gres-flags=allow-task-sharing`.
        """)
@Examples("""
        own-gpu-only; cuda.permitted=['$L']; env.SLURM_TRES_BIND='gres/gpu:per_task:1' -> warning | hides | allow-task-sharing
        own-gpu-only; no-slurm; cuda.permitted=['$L'] -> warning | container has only its own GPU | --gpus all
        own-gpu-only; env.SLURM_GPUS_PER_TASK='1' -> warning | hides | --gpu-bind=none
        script srun --gpus-per-task=1 ./app -> note | where the site confines | --gpu-bind=none
        own-gpu-only; env.CUDA_VISIBLE_DEVICES='$L' -> quiet
        env.SLURM_GPUS_PER_TASK='1'; env.SLURM_GPU_BIND='none' -> quiet
        own-gpu-only; cuda.permitted=['0', '1']; env.SLURM_GPUS_PER_TASK='1' -> quiet
        script srun --gpus-per-task=1 --gpu-bind=none ./app -> quiet
        """)
public final class GpuIsolated extends Fault {

    private static final String CAUSE =
            "the scheduler binds each task to its own GPU and hides its neighbours', so CUDA IPC cannot open their memory";
    private static final Fix UNBIND =
            Fix.of(Want.ALL_GPUS_VISIBLE.ask()).noting("or, from Slurm 23.11: --gres-flags=allow-task-sharing");

    public GpuIsolated() {
        super("gpu-isolated", "device", Need.NEIGHBOURS, Need.GPU);
    }

    @Override
    public List<Evidence.Source> judgesAlone() {
        return List.of(Evidence.Source.REQUEST);
    }

    @Override
    public void check(Evidence job, Findings found) {
        boolean bound = !job.option("gpu-bind")
                        .or(() -> job.option("gpus-per-task"))
                        .orElse("none")
                        .contains("none")
                && !job.option("gres-flags").orElse("").contains("allow-task-sharing");
        for (RankFacts rank : job.ranksOrPlan()) {
            if (!rank.cuda().wasAsked()) {
                // Centres' manuals recommend this form, and it hurts only where the site confines devices.
                if (bound
                        && rank.cuda().isUsed()
                        && job.localRanks(rank) > 1
                        && job.platforms().launcherCan(Want.ALL_GPUS_VISIBLE)) {
                    found.add(NOTE, rank, CAUSE + ", where the site confines devices", UNBIND);
                }
            } else if (rank.cuda().chosen().isPresent()
                    && !GpuShared.isMig(rank)
                    && job.nodeOf(rank).stream().anyMatch(other -> isDenied(rank, other))) {
                found.add(
                        WARNING,
                        rank,
                        rank.isInJob()
                                ? CAUSE
                                : "each rank's container has only its own GPU, so CUDA IPC cannot open its neighbours' memory",
                        rank.isInJob()
                                ? UNBIND
                                : Fix.manual(
                                        "docker run --gpus all ...", "each rank then picks a GPU by its local rank"));
            }
        }
    }

    /** CUDA_VISIBLE_DEVICES only hides a GPU from view, and IPC still works. A device cgroup takes it away. */
    private static boolean isDenied(RankFacts rank, RankFacts other) {
        Optional<RankFacts.Gpu> hidden = other.cuda()
                .gpu()
                .filter(gpu -> rank.cuda().visible().stream()
                        .noneMatch(seen -> seen.uuid().equals(gpu.uuid())));
        if (hidden.isEmpty()) {
            return false;
        }
        List<String> permitted = rank.cuda().permitted();
        if (rank.cuda()
                .gpu()
                .map(RankFacts.Gpu::pci)
                .filter(permitted::contains)
                .isPresent()) {
            return !permitted.contains(hidden.get().pci());
        }
        // Confined tasks each number their own GPU 0.
        Optional<String> visible = rank.variable("CUDA_VISIBLE_DEVICES");
        // With nothing else to go by: a Slurm that sets SLURM_TRES_BIND has allow-task-sharing, which leaves no trace.
        return visible.equals(other.variable("CUDA_VISIBLE_DEVICES"))
                && (visible.isPresent() || rank.variable("SLURM_TRES_BIND").isEmpty());
    }

    @Override
    public List<Symptom> symptoms() {
        return List.of(Symptom.error(
                "a rank cannot open its neighbour's GPU memory, as when Slurm gives each task its own GPU",
                UNBIND,
                "cuIpcOpenMemHandle*failed",
                "cuIpcOpenMemHandle return value"));
    }

    @Override
    public List<Remedy> remedies(Evidence job, List<Found> own) {
        return job.usesGpus() && job.sharesNodes()
                ? List.of(Remedy.of(CAUSE, Want.NEIGHBOURS_GPUS.ask()), Remedy.of(CAUSE, Want.ALL_GPUS_VISIBLE.ask()))
                : List.of();
    }
}
