package dev.gatun.solver.workload.driver;

import dev.gatun.cuda.KernelCall;
import dev.gatun.cuda.Stream;
import dev.gatun.solver.rank.grid.DeviceField;
import dev.gatun.solver.rank.grid.DeviceSpace;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Orders a {@link Stencil}'s kernels on a GPU. The edges go on the halo's stream, so that both overlap the core. */
public final class StencilStreams {
    private final DeviceSpace space;
    private final boolean hasHalo;

    public StencilStreams(DeviceField field) {
        space = field.space();
        hasHalo = !field.owned().equals(field.spec().whole());
    }

    /** Holds the core's stream back until the halo's has done what is queued. */
    public void coreWaits() {
        if (hasHalo) {
            space.waitForHalo();
        }
    }

    /** Beside the core. A lone rank must have none. */
    public void launchEdges(List<KernelCall> calls) {
        // Each stream reads cells that the other wrote in the last pass, and overwrites cells that it read.
        if (hasHalo) {
            space.waitForHalo();
            space.haloWaits();
            launch(calls, space.haloStream());
        }
    }

    /** Ahead of a core whose blocks would fill the GPU for the whole pass, and so keep the edges waiting. */
    public void launchEdgesFirst(List<KernelCall> calls) {
        coreWaits();
        launch(calls, space.stream());
        if (hasHalo) {
            space.haloWaits();
        }
    }

    public void launchCore(List<KernelCall> calls, BooleanSupplier exchange) {
        launch(calls, space.stream());
        while (hasHalo
                && !exchange.getAsBoolean()
                && !(space.stream().isIdle() && space.haloStream().isIdle())) {
            Thread.onSpinWait();
        }
    }

    private static void launch(List<KernelCall> calls, Stream stream) {
        for (KernelCall call : calls) {
            call.launch(stream);
        }
    }
}
