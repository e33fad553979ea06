package dev.gatun.solver.diagnosis.faults.script;

import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Script;
import dev.gatun.solver.diagnosis.evidence.Script.Command;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import java.util.List;
import java.util.regex.Pattern;

/** A setting for finding bugs slows every run. */
@AutoService(Fault.class)
@About(topic = About.Topic.SCRIPT, isOutside = true, tested = "written facts only", text = """
        `CUDA_LAUNCH_BLOCKING=1`, `AMD_SERIALIZE_KERNEL`, `TORCH_DISTRIBUTED_DEBUG=DETAIL`, or a library's trace log
        is on, and no debugger is on the line. `NCCL_DEBUG=INFO` costs little, and passes.
        """)
@Examples("""
    batch -G1~export CUDA_LAUNCH_BLOCKING=1~srun ./app -> warning | each kernel | unset CUDA_LAUNCH_BLOCKING
    batch -G1~AMD_SERIALIZE_KERNEL=3 srun ./app -> warning | each kernel | unset AMD_SERIALIZE_KERNEL
    batch -N2~mpirun -x UCX_LOG_LEVEL=trace ./app -> warning | logs | unset UCX_LOG_LEVEL
    batch -N2~export NCCL_DEBUG=INFO CUDA_LAUNCH_BLOCKING=0~srun ./app -> quiet
    batch -G1~if [ "$DEBUG" ]; then export CUDA_LAUNCH_BLOCKING=1; fi~srun ./app -> quiet
    batch -G1~export CUDA_LAUNCH_BLOCKING=1~srun compute-sanitizer ./app -> quiet
    """)
public final class DebugSetting extends ScriptFault {

    private static final String SERIAL = "makes the host wait for each kernel, so nothing overlaps";
    private static final String LOGS = "logs so much that it slows the job";
    private static final List<Costly> COSTLY = List.of(
            new Costly("CUDA_LAUNCH_BLOCKING", "1", SERIAL),
            new Costly("HIP_LAUNCH_BLOCKING", "1", SERIAL),
            new Costly("AMD_SERIALIZE_KERNEL", "[1-3]", SERIAL),
            new Costly("AMD_SERIALIZE_COPY", "[1-3]", "makes the host wait for each copy"),
            new Costly("PYTORCH_NO_CUDA_MEMORY_CACHING", "1", "has every tensor allocated by the driver"),
            new Costly("TORCH_DISTRIBUTED_DEBUG", "DETAIL", "adds a check between all ranks to each collective"),
            new Costly("CUDA_FORCE_PTX_JIT", "1", "has every kernel compiled again"),
            new Costly("NCCL_DEBUG", "TRACE", LOGS),
            new Costly("UCX_LOG_LEVEL", "debug|trace\\w*|req|data|async|func|poll", LOGS),
            new Costly("FI_LOG_LEVEL", "debug|trace", LOGS),
            new Costly("AMD_LOG_LEVEL", "[3-5]", LOGS),
            new Costly("CRAY_ACC_DEBUG", "[23]", LOGS),
            new Costly("NVCOMPILER_ACC_NOTIFY", "[1-9]\\d*", LOGS),
            new Costly("LD_DEBUG", "all|symbols|bindings", LOGS));
    private static final Pattern DEBUGGER =
            Pattern.compile("(cuda-|roc)?gdb\\w*|compute-sanitizer|cuda-memcheck|valgrind\\w*|ddt|totalview");

    public DebugSetting() {
        super("debug-setting");
    }

    @Override
    public List<String> variables() {
        return COSTLY.stream().map(Costly::name).toList();
    }

    @Override
    void check(Script script, Findings found) {
        for (Command command : script.workWith(variables())) {
            for (Costly costly : command.hasWord(DEBUGGER) ? List.<Costly>of() : COSTLY) {
                costly.report(script, command, WARNING, found);
            }
        }
    }
}
