package dev.gatun.solver.workload.multigrid;

import dev.gatun.mpi.Buffer;
import dev.gatun.solver.rank.grid.DeviceResults;
import dev.gatun.solver.rank.grid.DeviceSpace;
import dev.gatun.solver.rank.grid.Field;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Queues the algebraic levels' passes on a GPU, as the kernels of multigrid_algebraic.cu. */
final class DeviceSparseBackend implements SparseBackend<Buffer, DeviceRows> {
    /** The ROW_THREADS of sparse_rows.h. */
    private static final int THREADS = 256;

    private static final int SUMMING_THREADS_A_MULTIPROCESSOR = 2048;

    /** Tests lower it, to reach the kernels' way with long rows. */
    private static final int SHORT_ROW = Integer.getInteger("gatun.gpu.shortRow", Integer.MAX_VALUE);

    /** More than a finest level's row, since the next level's fewer rows can have more entries in all. */
    private static final int LIKELY_ROW = 5;

    /** Where a matrix is made, before its size is known. */
    private record Room(long entries, Buffer columns, Buffer values) {
        static Room of(DeviceSpace space, long entries) {
            return new Room(entries, space.ints(entries), space.doubles(entries));
        }
    }

    private final DeviceSpace space;

    /** Two SumOfAll, or one long. */
    private final DeviceResults results;

    private Room room;

    DeviceSparseBackend(DeviceSpace space, DeviceResults results) {
        this.space = space;
        this.results = results;
        room = Room.of(space, 0);
    }

    private Runnable call(String kernel, long threads, Object... arguments) {
        return space.call(
                space.gpu().kernel("multigrid_algebraic", "multigrid_algebraic_" + kernel),
                threads,
                THREADS,
                arguments);
    }

    /** Runs a kernel whose first argument is a Building. */
    private DeviceRows build(String kernel, int rows, Object... others) {
        Buffer entries = space.ints(2L * rows);
        List<Object> arguments = new ArrayList<>(List.of(others));
        arguments.addFirst(MemorySegment.NULL);
        long needed = (long) LIKELY_ROW * rows;
        do {
            if (needed > room.entries()) {
                space.free(room.columns(), room.values());
                room = Room.of(space, needed);
            }
            arguments.set(0, building(rows, entries));
            needed = results.of(call(kernel, rows, arguments.toArray())).await()[0];
        } while (needed > room.entries());
        var matrix = DeviceRows.allocate(space, rows, entries, Math.toIntExact(needed));
        copyStart(room.columns(), matrix.columns());
        copyStart(room.values(), matrix.values());
        return matrix;
    }

    private void copyStart(Buffer from, Buffer to) {
        space.stream().copy(from.slice(0, to.byteSize()), to.whole());
    }

    private MemorySegment building(int rows, Buffer entries) {
        return MemorySegment.ofArray(new long[] {
            entries.whole().address(),
            room.columns().whole().address(),
            room.values().whole().address(),
            results.onDevice().whole().address(),
            room.entries(),
            (long) SHORT_ROW << Integer.SIZE | rows
        });
    }

    private static MemorySegment struct(Split<Buffer, DeviceRows> split) {
        DeviceRows links = split.links();
        return DeviceStructs.pointers(
                links.entries(),
                links.columns(),
                links.values(),
                split.thresholds(),
                split.priorities(),
                split.numbers());
    }

    @Override
    public Buffer vector(int size) {
        return space.doubles(size);
    }

    @Override
    public Runnable packer(Buffer vector, int[] places, double[] packed, Field.Direction direction) {
        Buffer onDevice = space.doubles(packed.length);
        Runnable move = space.packer(vector, 1, places, onDevice, direction);
        MemorySegment onHost = MemorySegment.ofArray(packed);
        return () -> {
            if (direction == Field.Direction.PACK) {
                move.run();
                space.read(onDevice, 0, onHost);
            } else {
                space.write(onHost, onDevice, 0);
                move.run();
            }
        };
    }

    @Override
    public SparseRows select(DeviceRows matrix, int[] rows) {
        Buffer listed = space.copyOf(rows);
        DeviceRows selected = build("select", rows.length, matrix.struct(), listed);
        SparseRows onHost = selected.read(space);
        free(List.of(listed), List.of(selected));
        return onHost;
    }

    @Override
    public DeviceRows append(DeviceRows matrix, SparseRows rows) {
        DeviceRows longer = matrix.with(space, rows);
        free(List.of(), List.of(matrix));
        return longer;
    }

    @Override
    public void free(List<Buffer> vectors, List<DeviceRows> matrices) {
        space.free(Stream.concat(vectors.stream(), matrices.stream().flatMap(DeviceRows::buffers))
                .toArray(Buffer[]::new));
    }

    @Override
    public DeviceRows finestLinks(FinestPoints cells, Patch stencil) {
        return build("finest_links", 1 + cells.points().own(), DeviceStructs.of(cells), DeviceStructs.of(stencil));
    }

    @Override
    public void seed(FinestPoints cells, Buffer seeds) {
        call("seed", cells.points().own(), DeviceStructs.of(cells), cells.wholeColumns(), seeds)
                .run();
    }

    @Override
    public void weigh(Split<Buffer, DeviceRows> split, Buffer seeds, Buffer scales) {
        int size = split.links().rows();
        call("weigh", size, size, struct(split), Splitting.STRENGTH, scales).run();
        call("prioritise", size, size, struct(split), seeds).run();
    }

    @Override
    public boolean decide(Split<Buffer, DeviceRows> split) {
        return results.of(call("decide", split.own(), split.own(), struct(split), results.onDevice()))
                        .await()[0]
                == 0;
    }

    @Override
    public int number(Split<Buffer, DeviceRows> split, Buffer origins) {
        return (int) results.of(call("number", split.own(), split.own(), split.numbers(), origins, results.onDevice()))
                .await()[0];
    }

    @Override
    public DeviceRows direct(Split<Buffer, DeviceRows> split) {
        return build("direct", split.links().rows(), struct(split));
    }

    @Override
    public DeviceRows interpolation(Split<Buffer, DeviceRows> split, DeviceRows direct) {
        return build("weights", direct.rows(), struct(split), direct.struct(), Interpolation.LEAST_WEIGHT);
    }

    @Override
    public DeviceRows restriction(
            DeviceRows links, DeviceRows direct, DeviceRows interpolation, Buffer origins, int coarse) {
        return build("transposed", 1 + coarse, links.struct(), direct.struct(), interpolation.struct(), origins);
    }

    @Override
    public DeviceRows coarseLinks(DeviceRows links, DeviceRows interpolation, DeviceRows restriction) {
        return build("coarse_links", restriction.rows(), links.struct(), interpolation.struct(), restriction.struct());
    }

    @Override
    public Runnable load(FinestPoints cells, Patch from, Buffer to) {
        return call("load", cells.points().own(), DeviceStructs.of(cells), DeviceStructs.of(from), to);
    }

    @Override
    public Supplier<Products> store(FinestPoints cells, DeviceRows links, Buffer rhs, Buffer solution, Patch to) {
        Runnable call = call(
                "store",
                Math.min(cells.points().own(), SUMMING_THREADS_A_MULTIPROCESSOR * space.multiprocessors()),
                DeviceStructs.of(cells),
                links.struct(),
                rhs,
                solution,
                DeviceStructs.of(to),
                results.onDevice());
        return () -> Products.ofDevice(results.of(call).await());
    }

    @Override
    public Runnable relaxFromZero(Buffer scales, double damping, Buffer rhs, Buffer out) {
        int size = (int) (out.byteSize() / Double.BYTES);
        return call("relax_from_zero", size, size, scales, damping, rhs, out);
    }

    @Override
    public Runnable relax(DeviceRows links, Buffer scales, double damping, Buffer rhs, Buffer in, Buffer out) {
        return call("relax", links.rows(), links.rows(), links.struct(), scales, damping, rhs, in, out);
    }

    @Override
    public Runnable residual(DeviceRows links, Buffer rhs, Buffer in, Buffer out) {
        return call("residual", links.rows(), links.rows(), links.struct(), rhs, in, out);
    }

    @Override
    public Runnable multiply(DeviceRows matrix, Buffer in, Buffer out, boolean adds) {
        return call("multiply", matrix.rows(), matrix.rows(), matrix.struct(), in, out, adds ? 1 : 0);
    }

    @Override
    public Runnable inOrder(List<Runnable> steps) {
        List<Runnable> graphs = space.inGraphs(steps);
        return () -> graphs.forEach(Runnable::run);
    }
}
