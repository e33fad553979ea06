package dev.gatun.solver.run;

import dev.gatun.mpi.Launch;
import dev.gatun.mpi.Mpi;
import dev.gatun.mpi.MpiException;
import dev.gatun.solver.ExitCode;
import dev.gatun.solver.Failure;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;

/** Joins the job, runs the work, and sees to it that a failure anywhere ends every rank. */
public final class Job {
    /** How long a rank that keeps quiet waits, lest the launcher kill the one that is explaining. */
    private static final Duration TIME_TO_EXPLAIN = Duration.ofSeconds(2);

    private static final Duration TIME_TO_ABORT = Duration.ofSeconds(3);

    private Job() {}

    public static ExitCode run(Launch launch, Function<Team, ExitCode> work) {
        if (launch.isAlone()) {
            return attempt(Team.alone(), work, _ -> {});
        }
        Mpi mpi;
        try {
            mpi = Mpi.init();
        } catch (MpiException e) {
            return refuseWithoutMpi(launch, e);
        }
        ExitCode code = attempt(
                Team.of(mpi.world()),
                team -> {
                    requireOneWorld(launch, team);
                    return work.apply(team);
                },
                failed -> abort(mpi, failed));
        mpi.close();
        return code;
    }

    private static ExitCode attempt(Team team, Function<Team, ExitCode> work, Consumer<ExitCode> abort) {
        String where = team.size() > 1 ? "rank " + team.rank() + ": " : "";
        ExitCode code = ExitCode.FAILED;
        try {
            return work.apply(team);
        } catch (Team.AgreedFailure agreed) {
            team.console().error(agreed.failure().getMessage());
            return agreed.failure().exitCode();
        } catch (Failure failure) {
            new Console(true).error(where + failure.getMessage());
            code = failure.exitCode();
        } catch (RuntimeException | Error e) {
            new Console(true).error(where + e);
            e.printStackTrace(System.err);
        }
        abort.accept(code);
        return code;
    }

    private static void requireOneWorld(Launch launch, Team team) {
        team.agreeTo(() -> {
            if (team.size() == 1 && launch.tasks().orElse(1) > 1) {
                throw new Failure(
                        ExitCode.DEPLOYMENT_FAULT,
                        "each of the " + launch.tasks().orElseThrow()
                                + " tasks is alone in an MPI world of its own: the launcher does not suit this MPI library");
            }
        });
    }

    /** With no MPI to agree over, the first rank of each node speaks: the library may be missing on one node only. */
    private static ExitCode refuseWithoutMpi(Launch launch, MpiException cause) {
        boolean speaks = launch.localRank().orElse(launch.rank()) == 0;
        new Console(speaks).error("started as one of several tasks, but " + cause.getMessage());
        if (!speaks) {
            LockSupport.parkNanos(TIME_TO_EXPLAIN.toNanos());
        }
        return ExitCode.DEPLOYMENT_FAULT;
    }

    private static void abort(Mpi mpi, ExitCode code) {
        // MPI_Abort can hang when the launcher's channel is broken; a dead rank still ends the job.
        Thread.ofPlatform().daemon().start(() -> {
            LockSupport.parkNanos(TIME_TO_ABORT.toNanos());
            Runtime.getRuntime().halt(code.number());
        });
        try {
            mpi.abort(code.number());
        } finally {
            Runtime.getRuntime().halt(code.number());
        }
    }
}
