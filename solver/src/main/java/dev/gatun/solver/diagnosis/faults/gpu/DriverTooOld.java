package dev.gatun.solver.diagnosis.faults.gpu;

import static dev.gatun.solver.diagnosis.evidence.Severity.ERROR;
import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.base.text.KernelText;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.evidence.Symptom;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.fix.Fix;
import java.util.List;
import java.util.Optional;

/** The NVIDIA driver is older than Gatun's kernels, or than the CUDA runtime. */
@AutoService(Fault.class)
@About(topic = About.Topic.GPU, tested = "written facts only", text = """
        The driver is older than CUDA 12.0 (`the provided PTX was compiled with an unsupported toolchain`), or, as a
        warning, older than the runtime on the library path (`CUDA driver version is insufficient for CUDA runtime
        version`). Ask for a newer driver, or load an older runtime.
        """)
@Examples("""
        no-gpu; cuda.driver='11.8' -> error | supports CUDA 11.8 | 525
        cuda.runtime='13.0' -> warning | is 13.0 | cuda/12
        cpu-job; cuda.driver='11.8' -> quiet
        """)
public final class DriverTooOld extends Fault {

    /** The CUDA release whose PTX we ship. */
    private static final int PTX_MAJOR = 12;

    public DriverTooOld() {
        super("driver-too-old", Need.GPU);
    }

    @Override
    public void check(Evidence job, Findings found) {
        for (GpuNotVisible.Lack lack : GpuNotVisible.lacks(job)) {
            if (refusesKernels(lack.rank())) {
                found.add(
                        ERROR,
                        lack.rank(),
                        "the driver supports CUDA "
                                + lack.rank().cuda().driver().orElse("?")
                                + ", and the kernels (PTX ISA 8.0) need 12.0: " + lack.obstacle(),
                        Fix.manual(
                                "module load cuda-compat", "or ask for driver 525 or newer; --device cpu meanwhile"));
            }
        }
        for (RankFacts rank : job.ranks()) {
            RankFacts.Cuda cuda = rank.cuda();
            if (cuda.chosen().isPresent() && major(cuda.runtime()) > major(cuda.driver())) {
                found.add(
                        WARNING,
                        rank,
                        "the CUDA runtime on the library path is "
                                + cuda.runtime().orElse("?") + ", but the driver supports "
                                + cuda.driver().orElse("?")
                                + ": Gatun does without it, but MPI's or UCX's CUDA modules may fail",
                        Fix.manual("module load cuda/" + major(cuda.driver()), "or ask for a newer driver"));
            }
        }
    }

    static boolean refusesKernels(RankFacts rank) {
        long driver = major(rank.cuda().driver());
        return (driver > 0 && driver < PTX_MAJOR)
                || rank.cuda().obstacle().orElse("").contains("UNSUPPORTED_PTX_VERSION");
    }

    private static long major(Optional<String> version) {
        return KernelText.count(version.orElse("").replace('.', ' ')).orElse(0);
    }

    @Override
    public List<Symptom> symptoms() {
        return List.of(Symptom.error(
                "the NVIDIA driver is older than the CUDA that the program was built with, or the container has no --nv",
                Fix.manual(
                        "nvidia-smi", "shows the newest CUDA that it supports; build with that, or load cuda-compat"),
                "CUDA driver version is insufficient for CUDA runtime version",
                "the provided PTX was compiled with an unsupported toolchain",
                "cudaErrorInsufficientDriver",
                "cudaErrorUnsupportedPtxVersion",
                "CUDA_ERROR_UNSUPPORTED_PTX_VERSION"));
    }
}
