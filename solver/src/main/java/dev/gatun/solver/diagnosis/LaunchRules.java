package dev.gatun.solver.diagnosis;

import static dev.gatun.solver.report.Finding.Severity.ERROR;
import static dev.gatun.solver.report.Finding.Severity.NOTE;
import static dev.gatun.solver.report.Finding.Severity.WARNING;

import dev.gatun.mpi.Launch.Launcher;
import dev.gatun.solver.Text;
import dev.gatun.solver.host.Cgroups;
import dev.gatun.solver.host.SystemFiles;
import dev.gatun.solver.report.RankFacts;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;

/** Whether the launcher made one job of its tasks, and gave them cores. */
final class LaunchRules {
    private static final String UNBIND = "srun --cpus-per-task=N --cpu-bind=cores ...  # or: mpirun --bind-to none ...";

    private LaunchRules() {}

    static void apply(Case job) {
        if (job.isBeforeMpi()) {
            noProcessManager(job, job.ranks().getFirst());
            return;
        }
        singletons(job, job.ranks().getFirst());
        boolean onCpu =
                job.ranks().stream().anyMatch(rank -> rank.cuda().chosen().isEmpty());
        for (List<RankFacts> node : job.nodes()) {
            if (!(node.size() > 1 && starved(job, node)) && onCpu) {
                idle(job, node);
            }
        }
    }

    /** Some MPIs abort on this in MPI_Init, and then this is all that the user gets. */
    private static void noProcessManager(Case job, RankFacts rank) {
        if (rank.start().launcher() == Launcher.SLURM
                && job.communicates()
                && rank.variable("PMI_RANK").isEmpty()
                && rank.variable("PMIX_RANK").isEmpty()
                && rank.variable("I_MPI_PMI_LIBRARY").isEmpty()) {
            job.find(
                    Fault.SINGLETON_RANKS,
                    WARNING,
                    rank,
                    "srun offers its tasks neither PMIx nor PMI, so MPI will most likely abort or leave each alone",
                    "srun --mpi=pmix ...  # for Open MPI; --mpi=pmi2 for MPICH and Intel MPI");
        }
    }

    private static void singletons(Case job, RankFacts rank) {
        Optional<Integer> asked = job.seen.asked().expectRanks();
        int world = job.seen.ranks();
        int expected = job.seen.asked().expectedRanks(world, rank.start());
        if (world == expected) {
            return;
        }
        String evidence = "the world has " + Text.count(world, "rank") + ", but "
                + (asked.isPresent()
                        ? "--expect-ranks says " + expected
                        : "the launcher started " + (rank.start().tasks().isEmpty() ? "at least " : "") + expected
                                + " tasks")
                + (world == 1 ? ": each task would solve the whole problem alone" : "");
        boolean openMpi = rank.mpi().filter(mpi -> mpi.abi().equals("Open MPI")).isPresent();
        String fix;
        if (world > 1 || (rank.start().launcher() != Launcher.NONE && rank.mpi().isEmpty())) {
            fix = (rank.start().launcher() == Launcher.SLURM ? "srun" : "mpirun") + " -n " + expected + " ...";
        } else if (rank.start().launcher() == Launcher.NONE) {
            fix = "srun -n " + expected
                    + " apptainer exec ...  # no --cleanenv or --containall: no launcher's variables reached this task";
        } else if (rank.start().launcher() == Launcher.SLURM) {
            fix = "srun --mpi=" + (openMpi ? "pmix" : "pmi2") + " ...  # 'srun --mpi=list' shows what the site has";
        } else {
            fix = "unset GATUN_LIBMPI  # or use the mpirun that belongs to the library";
        }
        job.find(
                Fault.SINGLETON_RANKS,
                ERROR,
                job.ranks(),
                evidence + rank.mpi().map(mpi -> " (" + mpi.version() + ")").orElse(""),
                fix);
    }

    private static boolean starved(Case job, List<RankFacts> node) {
        if (crowded(job, node)) {
            return true;
        }
        boolean found = false;
        for (List<RankFacts> alike : node.stream()
                .collect(Collectors.groupingBy(rank -> rank.node().cpus()))
                .values()) {
            found |= crowded(job, alike);
        }
        for (Cgroups.Limit quota : node.getFirst().node().cpuQuotas()) {
            List<RankFacts> sharing = node.stream()
                    .filter(rank -> rank.node().cpuQuotas().stream()
                            .anyMatch(other -> other.id().equals(quota.id())))
                    .toList();
            if (quota.amount() < sharing.size()) {
                job.find(
                        Fault.CPU_STARVED,
                        WARNING,
                        sharing,
                        Text.count(sharing.size(), "rank") + " of a node share a cgroup quota of "
                                + Text.figure(quota.amount()) + " cores",
                        "docker run --cpus=" + sharing.size() + " ...  # or raise the job's CPU limit");
                found = true;
            }
        }
        return found;
    }

    private static boolean crowded(Case job, List<RankFacts> ranks) {
        long cores = cores(ranks);
        if (cores < ranks.size()) {
            job.find(
                    Fault.CPU_STARVED,
                    WARNING,
                    ranks,
                    ranks.size() + " ranks of a node are confined to " + Text.count(cores, "core"),
                    UNBIND);
        }
        return cores < ranks.size();
    }

    /** With no scheduler the cores are merely there, and leaving them idle may be meant: that is only a note. */
    private static void idle(Case job, List<RankFacts> node) {
        RankFacts first = node.getFirst();
        OptionalLong allocated = Case.number(first, "SLURM_CPUS_ON_NODE");
        long offered = allocated.orElse(first.start().launcherCpus().orElse(0));
        // Half is what binding to one hardware thread of each core leaves.
        if (2 * cores(node) < offered) {
            long each = offered / node.size();
            job.find(
                    Fault.CORES_IDLE,
                    allocated.isPresent() ? WARNING : NOTE,
                    node,
                    "a node's ranks are bound to " + Text.count(cores(node), "core") + " of the " + offered
                            + " that the job may use there",
                    first.start().launcher() == Launcher.SLURM
                            ? "srun --cpus-per-task=" + each + " ..."
                            : "mpirun --bind-to none ...  # or, with Open MPI: --map-by slot:PE=" + each);
        }
    }

    private static long cores(List<RankFacts> ranks) {
        return ranks.stream()
                .flatMap(rank -> SystemFiles.numbers(rank.node().cpus()).stream())
                .distinct()
                .count();
    }
}
