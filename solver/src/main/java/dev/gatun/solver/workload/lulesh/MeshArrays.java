package dev.gatun.solver.workload.lulesh;

import dev.gatun.mpi.Buffer;
import dev.gatun.solver.rank.grid.Box;
import dev.gatun.solver.rank.grid.DeviceSpace;
import dev.gatun.solver.rank.grid.Field;
import dev.gatun.solver.rank.grid.MemorySpace;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntSupplier;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** All that the kernels read and write. An array of several parts has them one after another, {@link Mesh#slots} apart. */
final class MeshArrays implements AutoCloseable {
    /** The parts of {@link #motion}. The velocity's jumps along the three axes, where it is compressive, come first. */
    static final int RATE = 3;

    static final int LENGTH = 4;

    /** Within a tenth: the index lists, the 24 corner forces, the state and what passes between kernels. */
    static final double BYTES_A_SLOT = 480;

    private static final int BAND_CELLS = 1 << 18;

    final Mesh mesh;

    /** Energy, pressure, viscosity, speed of sound and relative volume. */
    final List<Field> ofElements;

    /** Position and velocity. */
    final List<Field> ofNodes;

    final Buffer corners;
    final Buffer across;
    final Buffer around;
    final Buffer nodeFlags;

    /** Of each element's equation of state; negated if it faces another rank's. */
    final Buffer evaluations;

    /** The density starts at 1, so these are the first volumes too. */
    final Buffer masses;

    final Buffer nodeMasses;

    /** As [x, y or z][corner][slot]. */
    final Buffer forces;

    final ForceSlots forceSlots;

    final Buffer volumes;
    final Buffer gradients;
    final Buffer motion;

    private final MemorySpace space;

    MeshArrays(MemorySpace space, Mesh mesh, IntSupplier evaluations) {
        this.space = space;
        this.mesh = mesh;
        ofElements = Stream.of("energy", "pressure", "viscosity", "sound_speed", "relative_volume")
                .map(name -> space.field(Mesh.elementField(name, mesh.edge), mesh.elements, mesh.elements))
                .toList();
        ofNodes = Stream.of("position", "velocity")
                .flatMap(name -> Stream.of("_x", "_y", "_z").map(name::concat))
                .map(name -> space.field(mesh.nodeField(name), mesh.ownedNodes(), mesh.nodes))
                .toList();
        corners = lists(Mesh.CORNERS, mesh.elements, mesh.slots, mesh::nodeAt);
        across = lists(Mesh.FACES, mesh.elements, mesh.slots, mesh::elementAcross);
        forceSlots = new ForceSlots(mesh, space instanceof DeviceSpace);
        around = lists(Mesh.CORNERS, mesh.nodes, mesh.nodeSlots, forceSlots::atNodes);
        nodeFlags = lists(1, mesh.nodes, mesh.nodeSlots, _ -> mesh::nodeFlags);
        this.evaluations = lists(
                1,
                mesh.elements,
                mesh.slots,
                _ -> (z, y, x) -> (mesh.facesANeighbour(mesh.elements, z, y, x) ? -1 : 1) * evaluations.getAsInt());
        masses = space.doubles(mesh.slots);
        nodeMasses = space.doubles(mesh.nodeSlots);
        forces = space.doubles((long) Box.AXES * Mesh.CORNERS * mesh.slots);
        volumes = space.doubles(mesh.slots);
        gradients = space.doubles((long) Box.AXES * mesh.slots);
        motion = space.doubles((LENGTH + 1L) * mesh.slots);
    }

    static List<Buffer> buffers(List<Field> fields) {
        return fields.stream().<Buffer>map(field -> field.copies().getFirst()).toList();
    }

    List<Field> fields() {
        return Stream.concat(ofElements.stream(), ofNodes.stream()).toList();
    }

    Buffer lists(int parts, Box box, long stride, IntFunction<Box.CellFunction> list) {
        Buffer lists = space.ints(parts * stride);
        for (Box slab : slabs(box)) {
            // On a GPU, making these takes longer than hundreds of cycles.
            List<int[]> some = IntStream.range(0, parts)
                    .parallel()
                    .mapToObj(part -> slab.map(list.apply(part)))
                    .toList();
            for (int part = 0; part < parts; part++) {
                space.write(
                        MemorySegment.ofArray(some.get(part)),
                        lists,
                        Integer.BYTES * (part * stride + firstOf(slab, box)));
            }
        }
        return lists;
    }

    /** Gives each cell of a box the value that goes with its number. */
    void fill(Buffer array, Box box, Box.CellFunction number, IntToDoubleFunction value) {
        for (Box slab : slabs(box)) {
            double[] some = IntStream.of(slab.map(number)).mapToDouble(value).toArray();
            space.write(MemorySegment.ofArray(some), array, Double.BYTES * firstOf(slab, box));
        }
    }

    /** So that little of the heap is needed. */
    private static List<Box> slabs(Box box) {
        int count = (int) Math.min(box.planes().count(), Math.ceilDiv(box.cells(), BAND_CELLS));
        return IntStream.range(0, count)
                .mapToObj(slab -> box.with(0, box.planes().share(slab, count)))
                .toList();
    }

    private static long firstOf(Box slab, Box box) {
        return box.index(
                slab.planes().first(), slab.rows().first(), slab.columns().first());
    }

    @Override
    public void close() {
        fields().forEach(Field::close);
    }
}
