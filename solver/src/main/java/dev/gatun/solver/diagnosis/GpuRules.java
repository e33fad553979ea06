package dev.gatun.solver.diagnosis;

import static dev.gatun.solver.report.Finding.Severity.ERROR;
import static dev.gatun.solver.report.Finding.Severity.NOTE;
import static dev.gatun.solver.report.Finding.Severity.WARNING;

import dev.gatun.solver.Text;
import dev.gatun.solver.host.SystemFiles;
import dev.gatun.solver.report.RankFacts;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Whether each rank has a GPU that it can use, and to itself. */
final class GpuRules {
    /** The CUDA release whose PTX we ship. */
    private static final int PTX_MAJOR = 12;

    private GpuRules() {}

    static void apply(Case job) {
        if (job.seen.asked().device().equals("cpu")) {
            return;
        }
        boolean someHaveOne =
                job.ranks().stream().anyMatch(rank -> rank.cuda().chosen().isPresent());
        for (RankFacts rank : job.ranks()) {
            if (rank.cuda().chosen().isPresent()) {
                runtimeTooNew(job, rank);
            } else {
                whyOneIsExpected(job, rank, someHaveOne).ifPresent(why -> unusable(job, rank, why));
            }
        }
        if (someHaveOne) {
            job.nodes().forEach(node -> shared(job, node));
        }
    }

    private static Optional<String> whyOneIsExpected(Case job, RankFacts rank, boolean othersHaveOne) {
        if (job.seen.asked().device().equals("gpu")) {
            return Optional.of("--device gpu was given");
        }
        if (othersHaveOne) {
            return Optional.of("other ranks have a GPU");
        }
        if (rank.variable("SLURM_JOB_ID").isPresent()) {
            // On a GPU node, a job that asked for none was given none.
            boolean given = Case.number(rank, "SLURM_GPUS_ON_NODE").orElse(0) > 0
                    || Stream.of("SLURM_JOB_GPUS", "SLURM_STEP_GPUS")
                            .anyMatch(name -> !rank.variable(name).orElse("").isEmpty());
            return Optional.of("Slurm gave the job a GPU").filter(_ -> given);
        }
        boolean hidden = rank.variable("CUDA_VISIBLE_DEVICES")
                .filter(List.of("", "-1", "NoDevFiles")::contains)
                .isPresent();
        return Optional.of("the kernel's driver lists " + Text.count(rank.cuda().installed(), "GPU"))
                .filter(_ -> rank.cuda().installed() > 0 && !hidden);
    }

    private static void unusable(Case job, RankFacts rank, String whyExpected) {
        String obstacle = rank.cuda().obstacle().orElse("").replace('\n', ' ');
        long driver = major(rank.cuda().driver());
        if ((driver > 0 && driver < PTX_MAJOR) || obstacle.contains("UNSUPPORTED_PTX_VERSION")) {
            job.find(
                    Fault.DRIVER_TOO_OLD,
                    ERROR,
                    rank,
                    "the driver supports CUDA " + rank.cuda().driver().orElse("?")
                            + ", and the kernels (PTX ISA 8.0) need 12.0: " + obstacle,
                    "module load cuda-compat  # or ask for driver 525 or newer; --device cpu meanwhile");
        } else {
            job.find(
                    Fault.GPU_NOT_VISIBLE,
                    ERROR,
                    rank,
                    whyExpected + ", but the process can use none: " + obstacle,
                    rank.cuda().driver().isEmpty()
                            ? "apptainer exec --nv ...  # or: docker run --gpus all ...; with no container, run on a GPU node"
                            : "srun --gpus-per-node=N ...  # and check nvidia-smi and CUDA_VISIBLE_DEVICES there");
        }
    }

    private static void runtimeTooNew(Case job, RankFacts rank) {
        long driver = major(rank.cuda().driver());
        if (major(rank.cuda().runtime()) > driver) {
            job.find(
                    Fault.DRIVER_TOO_OLD,
                    WARNING,
                    rank,
                    "the CUDA runtime on the library path is "
                            + rank.cuda().runtime().orElse("?") + ", but the driver supports "
                            + rank.cuda().driver().orElse("?")
                            + ": Gatun does without it, but MPI's or UCX's CUDA modules may fail",
                    "module load cuda/" + driver + "  # or ask for a newer driver");
        }
    }

    private static long major(Optional<String> version) {
        return SystemFiles.count(version.orElse("").replace('.', ' ')).orElse(0);
    }

    private static void shared(Case job, List<RankFacts> node) {
        var byGpu = node.stream()
                .filter(rank -> rank.cuda().chosen().isPresent())
                .collect(Collectors.groupingBy(rank -> rank.cuda().chosen()));
        long visible = node.stream()
                .flatMap(rank -> rank.cuda().visible().stream())
                .map(RankFacts.Gpu::uuid)
                .distinct()
                .count();
        long idle = Math.max(
                        visible,
                        Case.number(node.getFirst(), "SLURM_GPUS_ON_NODE").orElse(0))
                - byGpu.size();
        for (List<RankFacts> ranks : byGpu.values()) {
            if (ranks.size() > 1 && idle > 0) {
                job.find(
                        Fault.GPU_SHARED,
                        WARNING,
                        ranks,
                        ranks.size() + " ranks take turns on one GPU, with " + idle
                                + " more of the job's idle on that node",
                        "unset CUDA_VISIBLE_DEVICES  # each rank then picks a GPU by its local rank");
            } else if (ranks.size() > 1) {
                job.find(
                        Fault.GPU_SHARED,
                        NOTE,
                        ranks,
                        ranks.size() + " ranks take turns on one GPU, so their times say nothing of several GPUs",
                        "srun --ntasks-per-node=" + byGpu.size() + " ...  # one rank for each GPU");
            }
        }
    }
}
