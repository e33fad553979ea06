package dev.gatun.solver.diagnosis.faults.launch;

import static dev.gatun.solver.diagnosis.evidence.Severity.ERROR;

import com.google.auto.service.AutoService;
import dev.gatun.mpi.Launch;
import dev.gatun.solver.base.text.Shell;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.Linking;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.evidence.Symptom;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Found;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.faults.Remedies;
import dev.gatun.solver.diagnosis.faults.Remedy;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.fix.Want;
import java.util.List;
import java.util.Optional;

/** The program's MPI cannot speak to the launcher. */
@AutoService(Fault.class)
@About(topic = About.Topic.LAUNCH, isOutside = true, tested = "real hardware", text = """
        The program links one MPI, and the launcher or `srun`'s plug-in is another's: N singletons, or `No PMIx server
        was reachable`. Use the `mpiexec` that came with the library, or the other `--mpi=`.
        """)
@Examples("""
        failed; program; program.family='hydra' -> error | srun offers it PMIx | --mpi=pmi2
        failed; program; start.launcher='hydra' -> error | the launcher is MPICH's | mpiexec
        failed; program -> quiet
        failed; program; program.family='hydra'; start.tasks=1; one-task -> quiet
        """)
public final class LauncherMismatch extends Fault {

    public LauncherMismatch() {
        super("launcher-mismatch", Need.MPI, Need.LINE, Need.PEERS);
    }

    @Override
    public void check(Evidence job, Findings found) {
        if (job.program().isEmpty() || !job.mayFail()) {
            return;
        }
        Linking program = job.program().get();
        boolean openMpi = program.family().equals(Optional.of(Launch.Launcher.OPEN_MPI));
        RankFacts first = job.ranks().getFirst();
        String linked = program.name() + " links " + (openMpi ? "Open MPI" : "an MPICH") + " ("
                + program.mpi().orElse("") + "), but ";
        boolean pmix = first.variable("PMIX_RANK").isPresent();
        boolean pmi = first.variable("PMI_RANK").isPresent();
        if (first.start().launcher() == Launch.Launcher.SLURM && !(openMpi ? pmix : pmi)) {
            found.add(
                    ERROR,
                    linked + "srun offers it " + (pmix ? "PMIx" : pmi ? "only PMI" : "neither PMIx nor PMI"),
                    Fix.of(Want.PROCESS_MANAGER.ask(openMpi ? "pmix" : "pmi2")));
        } else if (first.start().launcher() == (openMpi ? Launch.Launcher.HYDRA : Launch.Launcher.OPEN_MPI)) {
            found.add(
                    ERROR,
                    linked + "the launcher is " + (openMpi ? "MPICH's" : "Open MPI's"),
                    Fix.manual(
                            Shell.word(program.launcher().orElse("mpiexec")) + " ...",
                            "the one that came with that library"));
        }
    }

    @Override
    public List<Symptom> symptoms() {
        return List.of(
                Symptom.error(
                        "srun offers no process manager that this MPI can use",
                        Fix.of(Want.PROCESS_MANAGER.ask("pmix"))
                                .noting("for Open MPI; --mpi=pmi2 for MPICH and Intel MPI"),
                        "The application appears to have been direct launched using",
                        "No PMIx server was reachable",
                        "PMI2_Init failed to intialize",
                        "PMI2_Job_GetId returned",
                        "PMI server not found. Please set I_MPI_PMI_LIBRARY",
                        "Runtime environment uses unsupported PMI version"),
                Symptom.error(
                        "Slurm has no such MPI plug-in",
                        Fix.manual("srun --mpi=list", "then name one of these"),
                        "Couldn't find the specified plugin name for mpi/",
                        "cannot find mpi plugin for",
                        "Invalid MPI type"));
    }

    @Override
    public List<Remedy> remedies(Evidence job, List<Found> own) {
        String library =
                job.program().flatMap(Linking::mpi).map(path -> ", " + path).orElse("");
        String cause = own.stream()
                .filter(found -> found.sighting().isEmpty())
                .map(Found::evidence)
                .findFirst()
                .orElse("the launcher or its plug-in does not suit the program's MPI" + library);
        return own.isEmpty() && Remedies.isRefusedByScheduler(job) ? List.of() : Remedies.eachLauncher(job, cause);
    }
}
