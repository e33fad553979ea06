package dev.gatun.solver.diagnosis.faults.launch;

import static dev.gatun.solver.diagnosis.evidence.Severity.ERROR;
import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.mpi.Launch;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.evidence.Request;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Found;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.faults.Remedies;
import dev.gatun.solver.diagnosis.faults.Remedy;
import dev.gatun.solver.diagnosis.fix.Change;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.fix.Want;
import dev.gatun.solver.diagnosis.layer.MpiLayer;
import dev.gatun.solver.diagnosis.platform.Apptainer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The launcher has not made one MPI job of its tasks. */
@AutoService(Fault.class)
@About(topic = About.Topic.LAUNCH, tested = "real hardware", text = """
        Each task is rank 0 of 1, or the world's size is not `--expect-ranks`. The solve is refused, even with
        `--ignore`. Other programs print their output N times, or abort with `The application appears to have been
        direct launched using "srun"`. Use `srun --mpi=pmix` for Open MPI and `--mpi=pmi2` for MPICH, the `mpirun`
        that belongs to the library, and no `--cleanenv`.
        """)
@Examples("""
        one-task -> error | the launcher started 4 tasks | srun --mpi=pmix
        asked.expect_ranks=8 -> error | --expect-ranks says 8 | srun --ntasks=8
        mpi=; start.launcher='none'; asked.expect_ranks=4; one-task -> error | alone | no --cleanenv
        env.PMIX_RANK=; before-mpi -> warning | neither PMIx nor PMI | --mpi=pmix
        start.tasks=; start.task=2; one-task -> error | at least 3 tasks | srun
        script srun -n 8 mpirun ./app -> error | 8 copies | mpirun ...  # with no srun
        line srun -N2 mpirun ./app -> error | 2 copies | with no srun
        line srun apptainer exec --cleanenv a.sif app -> error | --cleanenv hides | with no --cleanenv
        asked.expect_ranks=4 -> quiet
        before-mpi -> quiet
        start.tasks=1; one-task -> quiet
        env.PMIX_RANK=; env.PALS_RANKID='$R'; before-mpi -> quiet
        env.PMIX_RANK=; env.SLURM_MPI_TYPE='cray_shasta'; before-mpi -> quiet
        line srun -n 1 mpirun ./app -> quiet
        """)
public final class SingletonRanks extends Fault {

    private static final String HIDES = "hides the launcher's variables, so each task is a job of its own";

    public SingletonRanks() {
        super("singleton-ranks", Need.MPI);
    }

    @Override
    public List<String> variables() {
        return List.of("PMI_RANK", "PMIX_RANK", "PALS_RANKID");
    }

    @Override
    public List<Evidence.Source> judgesAlone() {
        return List.of(Evidence.Source.REQUEST);
    }

    @Override
    public void check(Evidence job, Findings found) {
        Optional<Request.Nesting> nesting = nesting(job);
        List<String> cleaning = job.containerOptions(Apptainer.CLEANING);
        if (nesting.isPresent()) {
            found.add(
                    ERROR,
                    "one launcher starts " + nesting.get().copies()
                            + " copies of another, and each starts the whole job",
                    Fix.of(new Change.Removal(nesting.get().outer())));
        } else if (job.mayFail()
                && job.communicates()
                && !cleaning.isEmpty()
                && job.containerOptions(List.of("env-file")).isEmpty()) {
            found.add(
                    ERROR,
                    "the container's --" + String.join(" and --", cleaning) + " " + HIDES,
                    Fix.of(cleaning.stream().map(Change::drop).toList()));
        } else if (job.mayFail()
                && job.ranks().size() > 1
                && job.hosts(rank -> rank.start().launcher() != Launch.Launcher.NONE)
                        .isEmpty()) {
            found.add(
                    ERROR,
                    "something on the line " + HIDES,
                    Fix.manual("srun ...", "with no env -i, --cleanenv or sudo before the program"));
        } else if (job.world() > 0 && !job.ranks().isEmpty() && job.world() != expected(job)) {
            singletons(job, found, job.ranks().getFirst());
        } else if (job.mayFail()
                && job.communicates()
                && !job.ranks().isEmpty()
                && hasNoProcessManager(job.ranks().getFirst())) {
            // Some MPIs abort on this in MPI_Init, and then this is all that the user gets.
            found.add(
                    WARNING,
                    job.ranks().getFirst(),
                    "srun offers its tasks neither PMIx nor PMI, so MPI will most likely abort or leave each alone",
                    Fix.of(Want.PROCESS_MANAGER.ask("pmix"))
                            .noting("for Open MPI; --mpi=pmi2 for MPICH and Intel MPI, --mpi=cray_shasta for Cray's"));
        }
    }

    private static Optional<Request.Nesting> nesting(Evidence job) {
        return job.request().flatMap(Request::nesting).filter(own -> own.copies() > 1);
    }

    /** Up to Slurm 22.05, the cray_shasta plug-in sets only the PALS variables. */
    private static boolean hasNoProcessManager(RankFacts rank) {
        return rank.start().launcher() == Launch.Launcher.SLURM
                && Stream.of("PMI_RANK", "PMIX_RANK", "PALS_RANKID", "I_MPI_PMI_LIBRARY")
                        .allMatch(name -> rank.variable(name).isEmpty())
                && !rank.variable("SLURM_MPI_TYPE").equals(Optional.of("cray_shasta"));
    }

    private static int expected(Evidence job) {
        return job.ranks().size() > job.world()
                ? job.ranks().size()
                : job.asked().expectedRanks(job.world(), job.ranks().getFirst().start());
    }

    private static void singletons(Evidence job, Findings found, RankFacts rank) {
        int expected = expected(job);
        String meant = job.asked().expectRanks().isPresent()
                ? "--expect-ranks says " + expected
                : "the launcher started " + (rank.start().tasks().isEmpty() ? "at least " : "") + expected + " tasks";
        String evidence = "the world has " + Text.count(job.world(), "rank") + ", but " + meant
                + (job.world() == 1 ? ": each task would solve the whole problem alone" : "")
                + rank.mpi().map(mpi -> " (" + mpi.version() + ")").orElse("");
        found.add(ERROR, job.ranks(), evidence, fix(job, rank, expected));
    }

    private static Fix fix(Evidence job, RankFacts rank, int expected) {
        if (rank.start().launcher() == Launch.Launcher.NONE) {
            return Fix.of(Want.RANKS.ask(expected))
                    .noting("no --cleanenv or --containall: no launcher's variables reached this task");
        }
        if (rank.program().isEmpty() && (job.world() > 1 || rank.mpi().isEmpty())) {
            return Fix.of(Want.RANKS.ask(expected));
        }
        if (job.platforms().launcherCan(Want.PROCESS_MANAGER)) {
            boolean openMpi = rank.mpi().map(RankFacts.Mpi::isOpenMpi).orElse(MpiLayer.mayBeOpenMpi(job));
            boolean cray = rank.mpi().filter(RankFacts.Mpi::isCray).isPresent();
            return Fix.of(Want.PROCESS_MANAGER.ask(openMpi ? "pmix" : cray ? "cray_shasta" : "pmi2"))
                    .noting("'srun --mpi=list' shows what the site has");
        }
        return rank.program().isPresent()
                ? Fix.manual("mpiexec ...", "the one that came with the program's MPI")
                : Fix.unset("GATUN_LIBMPI").noting("or use the mpirun that belongs to the library");
    }

    @Override
    public List<Remedy> remedies(Evidence job, List<Found> own) {
        List<Remedy> remedies = new ArrayList<>(
                Remedies.withoutContainerOptions(job, HIDES, Apptainer.CLEANING.toArray(String[]::new)));
        if (nesting(job).isEmpty() && !Remedies.isRefusedByScheduler(job)) {
            remedies.addAll(Remedies.eachLauncher(job, "the launcher does not suit the program's MPI"));
        }
        return remedies;
    }
}
