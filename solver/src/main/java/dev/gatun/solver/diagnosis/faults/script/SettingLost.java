package dev.gatun.solver.diagnosis.faults.script;

import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.base.text.Spelling;
import dev.gatun.solver.diagnosis.evidence.Script;
import dev.gatun.solver.diagnosis.evidence.Script.Command;
import dev.gatun.solver.diagnosis.evidence.Script.Command.Trait;
import dev.gatun.solver.diagnosis.evidence.Script.Setting;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.fix.Fix;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** A variable is set where the program never sees it. */
@AutoService(Fault.class)
@About(topic = About.Topic.SCRIPT, isOutside = true, tested = "real hardware (the last)", text = """
        A variable such as `OMP_NUM_THREADS` is not exported, is set after the last program, or is misspelt by one
        letter. Or the launcher does not pass its environment on, as after `sbatch --export=NONE`.
        """)
@Examples("""
    batch -c 8~OMP_NUM_THREADS=8~srun ./app -> warning | not exported | export OMP_NUM_THREADS
    batch -c 8~srun ./app~export OMP_NUM_THREADS=8 -> warning | after the last | above
    batch -c 8~export OMP_NUM_THREAD=8~srun ./app -> warning | nothing reads | OMP_NUM_THREADS
    batch -c 8~OMP_NUM_THREADS=8~export OMP_NUM_THREADS~srun ./app -> quiet
    batch -N1~MASTER_PORT=1234~torchrun a.py -> quiet
    batch -c 8~set -a~OMP_NUM_THREADS=8~srun ./app -> quiet
    batch -c 8~OMP_NUM_THREADS=8~mpirun -x OMP_NUM_THREADS=$OMP_NUM_THREADS ./app -> quiet
    """)
public final class SettingLost extends ScriptFault {

    private static final Pattern READ_BY_LIBRARIES = Pattern.compile(
            "OMP_(NUM_THREADS|PLACES|PROC_BIND|STACKSIZE)|(MKL|OPENBLAS)_NUM_THREADS|MASTER_(ADDR|PORT)|(CUDA|ROCR|HIP)_VISIBLE_DEVICES"
                    + "|(OMPI_MCA|FI_CXI|NCCL_(IB|NET|SOCKET|P2P))_\\w+|UCX_(TLS|NET_DEVICES)|FI_PROVIDER|NCCL_DEBUG|MPICH_GPU_SUPPORT_ENABLED");
    private static final List<String> COMMON = List.of(
            "OMP_NUM_THREADS",
            "MKL_NUM_THREADS",
            "OPENBLAS_NUM_THREADS",
            "OMP_PROC_BIND",
            "OMP_STACKSIZE",
            "OMP_PLACES",
            "CUDA_VISIBLE_DEVICES",
            "ROCR_VISIBLE_DEVICES",
            "LD_LIBRARY_PATH",
            "NCCL_SOCKET_IFNAME",
            "UCX_NET_DEVICES",
            "MPICH_GPU_SUPPORT_ENABLED");

    public SettingLost() {
        super("setting-lost");
    }

    @Override
    void check(Script script, Findings found) {
        List<Command> work = script.work();
        if (work.isEmpty() || script.submitter().isEmpty()) {
            return;
        }
        script.settings().forEach((name, settings) -> {
            Setting only = settings.getFirst();
            // One that is named again may be passed on in some other way.
            if (script.mentioned().getOrDefault(name, 0L) > 1) {
                return;
            }
            // torchrun sets these for its own processes.
            if (name.startsWith("MASTER_")
                    && work.stream().anyMatch(command -> Torchrun.of(command).isPresent())) {
                return;
            }
            Optional<String> meant = COMMON.contains(name) ? Optional.empty() : Spelling.meant(name, COMMON);
            if (meant.isPresent() && Spelling.distance(name, meant.get()) == 1) {
                warn(found, only, "nothing reads " + name, edit("write " + meant.get()));
            } else if (READ_BY_LIBRARIES.matcher(name).matches() && !only.exported()) {
                warn(
                        found,
                        only,
                        name
                                + " is not exported, so no program sees it, unless it was exported before the script began",
                        Fix.manual("export " + name, "after this line"));
            } else if (READ_BY_LIBRARIES.matcher(name).matches()
                    && only.line().number() > work.getLast().line().number()
                    && !work.getLast().is(Trait.NESTED)) {
                warn(
                        found,
                        only,
                        name + " is set after the last program has run",
                        edit("move it above the launch line"));
            }
        });
    }

    /** Only of an assignment, and not of unset, read or a bare export. */
    private static void warn(Findings found, Setting setting, String evidence, Fix fix) {
        if (setting.line().shown().contains("=")) {
            found.addAt(WARNING, setting.line(), evidence, fix);
        }
    }
}
