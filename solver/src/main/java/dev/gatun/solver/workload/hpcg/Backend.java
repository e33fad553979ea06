package dev.gatun.solver.workload.hpcg;

import dev.gatun.solver.rank.grid.DeviceSpace;
import dev.gatun.solver.rank.grid.HostSpace;
import dev.gatun.solver.rank.grid.MemorySpace;
import dev.gatun.solver.rank.job.Session;
import dev.gatun.solver.rank.job.Team;
import java.util.function.Supplier;

/** Where a rank computes, and with what. */
record Backend(Team team, MemorySpace space, RowKernels rows, SolverKernels solver) implements AutoCloseable {
    static Backend open(Session session, boolean vectorised) {
        return switch (session.newSpace()) {
            case DeviceSpace gpu -> new Backend(session.team(), gpu, new DeviceRows(gpu), new DeviceSolver(gpu));
            case HostSpace host ->
                new Backend(session.team(), host, new HostRows(host), new HostSolver(host, vectorised));
        };
    }

    record Timed<T>(T result, double seconds) {}

    /** Does some work on all ranks, by the slowest one's clock. */
    <T> Timed<T> time(Supplier<T> work) {
        space.await();
        team.barrier();
        long start = System.nanoTime();
        T result = work.get();
        space.await();
        return new Timed<>(result, team.max(System.nanoTime() - start) / 1e9);
    }

    @Override
    public void close() {

        space.close();
    }
}
