package dev.gatun.solver.diagnosis.faults.script;

import static dev.gatun.solver.diagnosis.evidence.Severity.NOTE;
import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Script;
import dev.gatun.solver.diagnosis.evidence.Script.Command;
import dev.gatun.solver.diagnosis.evidence.Script.Command.Trait;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.fix.Fix;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The job asks for many tasks or nodes, and starts one process. */
@AutoService(Fault.class)
@About(topic = About.Topic.SCRIPT, isOutside = true, tested = "written facts only", text = """
        A well-known MPI program, such as `gmx_mpi mdrun` or `vasp_std`, has no launcher; or a job of several nodes
        has none at all. It is a note where the program may start its own tasks, or use the cores by threads.
        """)
@Examples("""
    batch -N1 --ntasks=32~lmp_mpi -in in.lj -> warning | one rank | srun
    batch #PBS -l select=2:mpiprocs=8~vasp_std -> warning | one rank | mpiexec
    batch -N4~module load python~python a.py -> warning | 3 of its 4 nodes | srun
    batch -N1 --ntasks=32~./app -> note | 32 tasks | --cpus-per-task=32
    batch -N4 --ntasks-per-node=32~gmx_mpi grompp -f a.mdp~srun gmx_mpi mdrun -> quiet
    batch -N4~$LAUNCH ./app -> quiet
    batch -N4~./steps.sh -> quiet
    batch -N4~fluent 3d -t$SLURM_NTASKS -> quiet
    batch -N1 -c 32~./app -> quiet
    """)
public final class LauncherMissing extends ScriptFault {

    private static final Pattern MPI_PROGRAM = Pattern.compile(
            "(?!run|compile|build|make|load|setup)\\w+[._-](mpi|MPI)(\\.x|\\.exe)?|mpi_\\w+|vasp_(std|gam|ncl)|(pw|cp|ph|neb)\\.x|cp2k\\.p(smp|opt)|xhpl|wrf\\.exe|mdrun_mpi|osu_\\w+|nek5000");
    private static final Pattern SPREADS = Pattern.compile(
            "(?i)\\.sh$|srun|mpirun|mpiexec|\\b(ssh|pdsh|clush|pbsdsh|blaunch|parallel|ray|dask|spark|deepspeed|horovodrun|accelerate|nextflow|snakemake|hq|sbatch|qsub|flux|orca|g16|matlab|julia|parsl|balsam)\\b|hostfile|nodefile");
    private static final Pattern NAMES_THE_JOB = Pattern.compile(
            "SLURM_(\\w*NODE\\w*|NTASKS|NPROCS)|PBS_(NODEFILE|NP)|LSB_\\w*(HOST|NUMPROC)\\w*|\\w*(MPI_?(RUN|EXEC)|_COMMAND|LAUNCH)\\w*");

    public LauncherMissing() {
        super("launcher-missing");
    }

    @Override
    void check(Script script, Findings found) {
        long nodes = script.asked().nodes().orElse(1L);
        long tasks = script.asked().tasks().orElse(nodes);
        List<Command> work = script.work();
        Fix launch = Fix.manual(
                (script.isForSlurm()
                                ? "srun"
                                : script.submitter().startsWith("flux") ? "flux run -n " + tasks : "mpiexec")
                        + " ...",
                "before the program; or ask for one task");
        if (tasks == 1
                || work.isEmpty()
                || work.stream()
                        .anyMatch(command -> command.name().equals(Script.UNKNOWN)
                                && command.launcher().isEmpty())) {
            return;
        }
        Optional<Command> parallel = work.stream()
                .filter(command -> command.launcher().isEmpty() && isMpiRun(command))
                .findFirst();
        if (parallel.isPresent()) {
            found.addAt(
                    WARNING,
                    parallel.get().line(),
                    "an MPI program with no launcher runs as one rank, though the job has room for " + tasks,
                    launch);
        } else if (script.launches().isEmpty()
                && work.stream().noneMatch(LauncherMissing::maySpread)
                && script.mentioned().keySet().stream().noneMatch(NAMES_THE_JOB.asMatchPredicate())) {
            Command last = work.getLast();
            if (nodes > 1 && Torchrun.of(last).isEmpty()) {
                // A program that we do not know of may call a launcher itself.
                found.addAt(
                        work.stream().allMatch(LauncherMissing::isOwn) ? WARNING : NOTE,
                        last.line(),
                        "the script has no launcher, so " + (nodes - 1) + " of its " + nodes
                                + " nodes stay idle, unless the program starts its own tasks there",
                        launch);
            } else if (nodes == 1
                    && script.isForSlurm()
                    && work.stream().allMatch(command -> isOwn(command) && !command.is(Trait.BACKGROUND))) {
                found.addAt(
                        NOTE,
                        last.line(),
                        "the job asks for " + tasks + " tasks, but with no launcher the program starts once",
                        Fix.manual("srun ...", "for MPI; for threads, ask for --ntasks=1 --cpus-per-task=" + tasks));
            }
        }
    }

    private static boolean isMpiRun(Command command) {
        String name = command.name();
        List<String> words = command.program();
        if (name.equals("gmx_mpi") || name.equals("gmx_mpi_d")) {
            return words.contains("mdrun");
        }
        return (MPI_PROGRAM.matcher(name).matches()
                        || (name.startsWith("python") && words.contains("mpi4py") && !words.contains("pip"))
                        || (name.endsWith("Foam") && words.contains("-parallel")))
                && words.stream().noneMatch(word -> word.matches("--?(h|help|v|version)"));
    }

    private static boolean isOwn(Command command) {
        return command.name().matches("python[\\d.]*|torchrun|gmx|lmp|make|gcc|cc|mpi(cc|cxx|f90|fort)")
                || (!command.program().isEmpty() && command.program().getFirst().matches("\\.{1,2}/.*"));
    }

    /** Whether it may start tasks on other nodes by itself. */
    static boolean maySpread(Command command) {
        return command.launcher().isEmpty()
                && (command.name().equals(Script.UNKNOWN)
                        || command.words().stream().anyMatch(SPREADS.asPredicate()));
    }
}
