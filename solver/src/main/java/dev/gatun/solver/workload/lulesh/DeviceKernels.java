package dev.gatun.solver.workload.lulesh;

import dev.gatun.mpi.Buffer;
import dev.gatun.solver.rank.grid.DeviceSpace;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.Stream;

/** By the kernels of lulesh.cu. The clock stays on the GPU, so that one rank can queue many cycles at once. */
final class DeviceKernels implements Kernels {
    /** As in lulesh.cu. */
    private static final int THREADS = 128;

    private static final int CLOCK_WORDS = 6;

    private record Calls(Runnable forces, Runnable nodes, Runnable motion, Runnable materials) {}

    private final DeviceSpace space;
    private final MeshArrays arrays;
    private final Buffer clock;
    private final Buffer oddSlots;

    private final Calls inner;

    /** Only nodes and materials have such a part. */
    private final Calls border;

    DeviceKernels(DeviceSpace space, MeshArrays arrays) {
        this.space = space;
        this.arrays = arrays;
        clock = space.doubles(CLOCK_WORDS);
        oddSlots = arrays.lists(1, arrays.mesh.elements, arrays.mesh.slots, _ -> arrays.forceSlots::oddSlot);
        inner = calls(0);
        border = calls(1);
    }

    private Calls calls(int isBorder) {
        int elements = (int) arrays.mesh.elements.cells();
        int nodes = (int) arrays.mesh.nodes.cells();

        long slots = arrays.mesh.slots;
        List<Buffer> state = MeshArrays.buffers(arrays.ofElements);
        List<Buffer> ofNodes = MeshArrays.buffers(arrays.ofNodes);
        return new Calls(
                call(
                        "forces",
                        elements,
                        slots,
                        arrays.corners,
                        ofNodes,
                        state.subList(1, state.size()),
                        arrays.masses,
                        oddSlots,
                        arrays.forces,
                        clock),
                call(
                        "nodes",
                        nodes,
                        isBorder,
                        (long) arrays.mesh.nodeSlots,
                        slots,
                        arrays.around,
                        arrays.nodeFlags,
                        arrays.nodeMasses,
                        arrays.forces,
                        ofNodes,
                        clock),
                call(
                        "motion",
                        elements,
                        slots,
                        arrays.corners,
                        ofNodes,
                        arrays.volumes,
                        arrays.gradients,
                        arrays.motion,
                        clock),
                call(
                        "materials",
                        elements,
                        isBorder,
                        slots,
                        arrays.across,
                        arrays.evaluations,
                        arrays.masses,
                        arrays.volumes,
                        arrays.gradients,
                        arrays.motion,
                        state,
                        0,
                        clock));
    }

    /** An argument may be a list of them. */
    private Runnable call(String name, int count, Object... arguments) {
        return space.call(
                space.gpu().kernel("lulesh", "lulesh_" + name),
                count,
                THREADS,
                Stream.concat(
                                Stream.of(count),
                                Stream.of(arguments)
                                        .flatMap(one ->
                                                one instanceof List<?> several ? several.stream() : Stream.of(one)))
                        .toArray());
    }

    @Override
    public void findForces() {
        inner.forces().run();
    }

    @Override
    public void moveNodes(Part part) {
        (part == Part.BORDER ? border : inner).nodes().run();
    }

    @Override
    public void measureMotion() {
        inner.motion().run();
    }

    @Override
    public void updateMaterials(Part part) {
        (part == Part.BORDER ? border : inner).materials().run();
    }

    @Override
    public Clock clock() {
        long[] words = new long[CLOCK_WORDS];
        space.read(clock, 0, MemorySegment.ofArray(words));
        return new Clock(
                Double.longBitsToDouble(words[0]),
                Double.longBitsToDouble(words[1]),
                Double.longBitsToDouble(words[2]),
                Double.longBitsToDouble(words[3]),
                words[4],
                words[5]);
    }

    @Override
    public void setClock(Clock now) {
        long[] words = {
            Double.doubleToLongBits(now.time()),
            Double.doubleToLongBits(now.step()),
            Double.doubleToLongBits(now.courant()),
            Double.doubleToLongBits(now.hydro()),
            now.cycle(),
            now.fault()
        };
        space.write(MemorySegment.ofArray(words), clock, 0);
    }
}
