package dev.gatun.solver.workload.hpcg;

import dev.gatun.solver.rank.grid.DeviceSpace;
import dev.gatun.solver.rank.grid.MemorySpace;
import java.util.ArrayList;
import java.util.List;

/** Prepared work, in order. */
final class Steps implements Runnable {
    private final List<Runnable> steps = new ArrayList<>();

    Steps(Runnable... first) {
        add(first);
    }

    void add(Runnable... more) {
        for (Runnable step : more) {
            steps.addAll(step instanceof Steps several ? several.steps : List.of(step));
        }
    }

    /** The same work, for many runs in this space. */
    Runnable joinedFor(MemorySpace space) {
        return space instanceof DeviceSpace gpu ? new Steps(gpu.inGraphs(steps).toArray(Runnable[]::new)) : this;
    }

    @Override
    public void run() {
        for (Runnable step : steps) {
            step.run();
        }
    }
}
