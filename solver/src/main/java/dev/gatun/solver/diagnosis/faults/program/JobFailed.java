package dev.gatun.solver.diagnosis.faults.program;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Symptom;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.fix.Fix;
import java.util.List;

/** The job failed, and nothing says why. */
@AutoService(Fault.class)
@About(topic = About.Topic.TRIAL, isOutside = true, tested = "real hardware", text = """
        The job fails and no trial cures it, or a log shows only that it ended badly. It lists what was ruled out.
        """)
@Examples("""
        log bash: line 1: 42 Segmentation fault -> error | a rank crashed | doctor -- LINE
        activity={'was_cancelled': true}; log =   BAD TERMINATION OF ONE OF YOUR APPLICATION PROCESSES -> quiet
        healthy; log the handler for SIGSEGV is installed -> quiet
        """)
public final class JobFailed extends Fault {

    private static final Fix DOCTOR = Fix.byDoctor(
            "tests what is beneath the program; with --run, on a short case, it tries fixes on the program itself");

    public JobFailed() {
        super("job-failed", Need.LINE);
    }

    @Override
    public boolean isLastResort() {
        return true;
    }

    @Override
    public List<Symptom> symptoms() {
        return List.of(
                Symptom.sequel(
                        "a rank crashed",
                        DOCTOR,
                        "Segmentation fault",
                        "Caught signal",
                        "exited on signal",
                        "noticed that process rank * exited on",
                        "Bus error",
                        "SIGSEGV",
                        "process_vm_readv: Bad address",
                        "ibv_reg_mr*Bad address"),
                Symptom.sequel(
                        "MPI could not start",
                        DOCTOR,
                        "An error occurred in MPI_Init",
                        "Fatal error in *MPI_Init",
                        "Fatal error in internal_Init",
                        "It looks like MPI_INIT failed for some reason"),
                Symptom.sequel(
                        "a rank failed or aborted; what it printed before should say why",
                        DOCTOR,
                        "MPI_ABORT was invoked on rank",
                        "application called MPI_Abort",
                        "An error occurred in MPI_",
                        "Fatal error in *MPI_",
                        "Fatal error in internal_",
                        "BAD TERMINATION OF ONE OF YOUR APPLICATION PROCESSES",
                        "exited with non-zero status",
                        "Exited with exit code"));
    }
}
