package dev.gatun.solver.diagnosis.faults.gpu;

import static dev.gatun.solver.diagnosis.evidence.Severity.ERROR;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.Symptom;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.fix.Want;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The process has the GPU and its driver, but cannot compute on it. */
@AutoService(Fault.class)
@About(topic = About.Topic.GPU, tested = "written facts only, and a stand-in for libcuda", text = """
        The job has the GPU, but cannot compute on it: it is older than sm_70, its fabric manager is not running
        (`cuInit` error 802), libcuda is not the kernel driver's (803), or it refuses the process, as it does in
        exclusive mode or when out of order. In a log, also `no kernel image is available`, `invalid device ordinal`
        and full memory.
        """)
@Examples("""
        log CUDA out of memory. Tried to allocate 1024.00 GiB. GPU 0 has a total capacity of 79.18 GiB of which 70.00 GiB is free. -> error | one allocation of 1.1 TB | size
        log CUDA out of memory. Tried to allocate 20.00 MiB (GPU 0, 15.90 GiB total capacity, 1.00 GiB already allocated, 9.00 MiB free -> error | other processes hold | nvidia-smi
        log CUDA out of memory. Tried to allocate 2.00 GiB (GPU 0, 15.90 GiB total capacity, 14.00 GiB already allocated, 1.00 GiB free -> error | own data | batch
        no-gpu; cuda.obstacle='cuModuleLoadDataEx failed: CUDA_ERROR_JIT_COMPILER_NOT_FOUND' -> error | is missing | --nv
        no-gpu; cuda.obstacle='cuModuleLoadDataEx failed: CUDA_ERROR_JIT_COMPILATION_DISABLED' -> error | switched off | CUDA_DISABLE_PTX_JIT
        no-gpu; cuda.obstacle='cuInit failed: CUDA_ERROR_SYSTEM_NOT_READY' -> error | fabric manager | nvidia-fabricmanager
        no-gpu; cuda.obstacle='cuInit failed: CUDA_ERROR_SYSTEM_DRIVER_MISMATCH' -> error | not the one that belongs | LD_LIBRARY_PATH
        no-gpu; cuda.obstacle='cuModuleLoadDataEx failed: CUDA_ERROR_INVALID_PTX' -> error | 7.0 or newer | --partition
        no-gpu; cuda.obstacle='cuInit failed: CUDA_ERROR_SYSTEM_NOT_READY'; asked.device='cpu' -> quiet
        """)
public final class GpuUnusable extends Fault {

    private record Answer(String errors, String evidence, Fix fix) {}

    private static final String EXCLUSIVE =
            "the GPU refuses this process: either another has it in exclusive mode, or the node is out of order";
    private static final Fix RANK_EACH = Fix.of(Want.RANKS_PER_NODE.ask("G"))
            .noting(
                    "one rank for each GPU, or start MPS. If nvidia-smi -q -d COMPUTE says Default, leave that node out instead");

    private static final Symptom FULL = Symptom.error(
            "the GPU's memory is full: the problem is too large for it, or several ranks have taken the same GPU",
            Fix.manual("nvidia-smi", "while it runs: one rank for each GPU"),
            "CUDA_ERROR_OUT_OF_MEMORY",
            "cudaErrorMemoryAllocation",
            "CUDA error*out of memory",
            "CUDA out of memory",
            "HIP out of memory");

    public GpuUnusable() {
        super("gpu-unusable", Need.GPU);
    }

    @Override
    public void check(Evidence job, Findings found) {
        job.log().stream()
                .flatMap(log -> log.sightings().stream())
                .filter(sighting -> sighting.symptom().equals(FULL) && !job.endedWell())
                .flatMap(sighting -> TorchMemory.causeIn(sighting.line()).stream())
                .forEach(cause -> found.add(ERROR, cause.evidence(), cause.fix()));
        for (GpuNotVisible.Lack lack : GpuNotVisible.lacks(job)) {
            if (!found.has(DriverTooOld.class, lack.rank())) {
                cause(lack.obstacle(), lack.rank().host())
                        .ifPresent(cause ->
                                found.add(ERROR, lack.rank(), cause.evidence() + ": " + lack.obstacle(), cause.fix()));
            }
        }
    }

    /** By what the driver answered. Asking the scheduler for GPUs would cure none of these. */
    private static Optional<Answer> cause(String obstacle, String host) {
        List<Answer> answers = List.of(
                new Answer(
                        "older than sm_|INVALID_PTX|NO_BINARY_FOR_GPU",
                        "the kernels need a GPU of compute capability 7.0 or newer (Volta)",
                        Fix.of(Want.PARTITION.ask("NEWER"))
                                .noting("sinfo -o '%P %G' lists the GPUs; --device cpu meanwhile")),
                new Answer(
                        "SYSTEM_NOT_READY|code 802",
                        "the node's GPUs are joined by NVSwitch, and its fabric manager is not running",
                        Fix.withoutNode(host, "and ask the site's administrators to start nvidia-fabricmanager")),
                new Answer(
                        "SYSTEM_DRIVER_MISMATCH|code 80[34]|COMPAT_NOT_SUPPORTED|STUB_LIBRARY|code 34\\b",
                        "this libcuda is not the one that belongs to the kernel's driver",
                        Fix.manual(
                                "export LD_LIBRARY_PATH=$(tr : '\\n' <<<\"$LD_LIBRARY_PATH\" | grep -vE 'compat|stubs' | paste -sd:)",
                                "if nvidia-smi fails too, the driver was updated, and the node needs a restart")),
                new Answer(
                        "JIT_COMPILER_NOT_FOUND|code 221",
                        "the driver's PTX compiler, libnvidia-ptxjitcompiler, is missing",
                        Fix.of(Want.NVIDIA_DRIVER.ask()).noting("or bind it in beside libcuda")),
                new Answer(
                        "JIT_COMPILATION_DISABLED|code 223",
                        "the driver's PTX compiler is switched off",
                        Fix.unset("CUDA_DISABLE_PTX_JIT", "CUDA_DISABLE_JIT")),
                new Answer("DEVICE_UNAVAILABLE|DEVICE_ALREADY_IN_USE", EXCLUSIVE, RANK_EACH),
                new Answer("(ECC|NVLINK)_UNCORRECTABLE", "the GPU is out of order", Fix.withoutNode(host)));
        return answers.stream()
                .filter(answer ->
                        Pattern.compile(answer.errors()).matcher(obstacle).find())
                .findFirst();
    }

    @Override
    public List<Symptom> symptoms() {
        return List.of(
                Symptom.error(
                        "the program has no code for this GPU's architecture",
                        Fix.manual(
                                "nvcc -arch=native ...",
                                "on that node; nvidia-smi --query-gpu=compute_cap --format=csv"),
                        "no kernel image is available for execution on the device",
                        "cudaErrorNoKernelImageForDevice",
                        "CUDA_ERROR_NO_BINARY_FOR_GPU"),
                Symptom.error(
                        EXCLUSIVE,
                        RANK_EACH,
                        "CUDA-capable device*busy or unavailable",
                        "cudaErrorDevicesUnavailable",
                        "CUDA_ERROR_DEVICE_UNAVAILABLE"),
                Symptom.error(
                        "a rank asked for a GPU that it cannot see, as when each sees one and picks by its rank",
                        Fix.of(Want.ALL_GPUS_VISIBLE.ask()),
                        "invalid device ordinal"),
                FULL,
                Symptom.error(
                        "the node's driver or GPU is out of order",
                        Fix.withoutNode("NODE"),
                        "system not yet initialized",
                        "cudaErrorSystemNotReady",
                        "system has unsupported display driver",
                        "Driver/library version mismatch",
                        "uncorrectable ECC error"));
    }
}
