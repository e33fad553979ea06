package dev.gatun.solver.rank.grid;

import dev.gatun.cuda.DeviceBuffer;
import dev.gatun.cuda.Dim3;
import dev.gatun.cuda.KernelCall;
import dev.gatun.cuda.PinnedBuffer;
import dev.gatun.mpi.Buffer;
import dev.gatun.mpi.Slice;
import dev.gatun.solver.diagnosis.report.Section;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/** A field on a GPU, zeroed at first. Reading, writing and querying it wait for all that is queued in its space. */
public final class DeviceField extends Field {
    /** Threads in a block, for every kernel of fields.cu and every {@link DeviceSpace#query}. */
    public static final int THREADS = 256;

    private static final int MAX_BLOCKS = 256;

    /** The longs in a MovedBox of fields.cu. */
    private static final int BOX_LONGS = 5;

    private final DeviceSpace space;
    private final List<Buffer> copies = new ArrayList<>();

    public DeviceField(FieldSpec spec, Box owned, Layout layout, int copyCount, DeviceSpace space) {
        super(spec, owned, layout);
        this.space = space;
        while (copies.size() < copyCount) {
            copies.add(space.allocate(layout.byteSize()));
        }
        space.await();
    }

    public DeviceSpace space() {
        return space;
    }

    @Override
    public List<Buffer> copies() {
        return copies;
    }

    /** A box's first cell, for a kernel's argument. */
    public Slice pointer(int copy, Box box) {
        return copies.get(copy).slice(layout().offset(box), layout().cellBytes());
    }

    @Override
    public void read(Box box, MemorySegment cells) {
        long bytes = box.cells() * layout().cellBytes();
        PinnedBuffer host = stage(box, bytes);
        move(current(), List.of(box), host, tableIn(host), Direction.PACK).launch(space.stream());
        space.await();
        MemorySegment.copy(host.segment(), 0, cells, 0, bytes);
    }

    @Override
    public void write(Box box, MemorySegment cells) {
        long bytes = box.cells() * layout().cellBytes();
        PinnedBuffer host = stage(box, bytes);
        MemorySegment.copy(cells, 0, host.segment(), 0, bytes);
        for (int copy = 0; copy < copies.size(); copy++) {
            move(copy, List.of(box), host, tableIn(host), Direction.UNPACK).launch(space.stream());
        }
        space.await();
    }

    /** Pinned memory, which the kernel reaches directly, with room for a box's cells and at its end the box's table. */
    private PinnedBuffer stage(Box box, long bytes) {
        space.awaitAll();
        PinnedBuffer host = space.staging((Math.ceilDiv(bytes, Long.BYTES) + BOX_LONGS) * Long.BYTES);
        host.segment().asSlice(tableStart(host)).copyFrom(table(List.of(box)));
        return host;
    }

    private static Slice tableIn(PinnedBuffer host) {
        return host.slice(tableStart(host), BOX_LONGS * Long.BYTES);
    }

    private static long tableStart(PinnedBuffer host) {
        return (host.byteSize() / Long.BYTES - BOX_LONGS) * Long.BYTES;
    }

    @Override
    public DeviceBuffer allocate(long bytes) {
        return space.gpu().context().allocate(bytes);
    }

    @Override
    public Runnable packer(int copy, List<Box> boxes, Buffer packed, Direction direction) {
        MemorySegment table = table(boxes);
        Buffer onDevice = space.allocate(table.byteSize());
        space.write(table, onDevice, 0);
        KernelCall call = move(copy, boxes, packed, onDevice.whole(), direction);
        return () -> call.launch(space.haloStream());
    }

    private MemorySegment table(List<Box> boxes) {
        LongStream.Builder table = LongStream.builder();
        long inPacked = 0;
        for (Box box : boxes) {
            table.add(layout().offset(box))
                    .add(inPacked)
                    .add(box.planes().count())
                    .add(box.rows().count())
                    .add((long) box.columns().count() * layout().cellBytes() / Integer.BYTES);
            inPacked += box.cells() * layout().cellBytes();
        }
        return MemorySegment.ofArray(table.build().toArray());
    }

    private KernelCall move(int copy, List<Box> boxes, Buffer packed, Slice table, Direction direction) {
        long most = boxes.stream().mapToLong(Box::cells).max().orElseThrow();
        return space.gpu()
                .kernel("fields", "move_boxes")
                .prepare(
                        Dim3.of(Math.clamp(most / THREADS, 1, MAX_BLOCKS), boxes.size()),
                        Dim3.of(THREADS),
                        copies.get(copy),
                        layout().rowPitch(),
                        layout().planePitch(),
                        packed,
                        table,
                        direction == Direction.PACK ? 1 : 0);
    }

    @Override
    public long fingerprint() {
        Box box = interior();
        Box all = spec().interior();
        return space.query(
                        space.gpu().kernel("fields", "fingerprint"),
                        gridOver(box),
                        1,
                        pointer(current(), box),
                        layout().cellBytes(),
                        layout().rowPitch(),
                        layout().planePitch(),
                        box.planes().count(),
                        box.rows().count(),
                        box.columns().count(),
                        all.index(
                                        box.planes().first(),
                                        box.rows().first(),
                                        box.columns().first())
                                + 1,
                        all.rows().count(),
                        all.columns().count())[0];
    }

    /** A thread for each column, and blocks that each take many rows. */
    public static Dim3 gridOver(Box box) {
        return Dim3.of(Math.ceilDiv(box.columns().count(), THREADS), Math.clamp(box.rowCount(), 1, MAX_BLOCKS));
    }

    @Override
    double[] binShares(Section section, Bins down, Bins across) {
        Span binRows = down.holding(section.rows());
        long[] shares = space.query(
                space.gpu().kernel("fields", "bin_shares"),
                Dim3.of(Math.ceilDiv(across.count(), THREADS), binRows.count()),
                binRows.count() * across.count(),
                copies.get(current()).slice(section.offset(), layout().cellBytes()),
                layout().cellBytes(),
                section.pitch(),
                section.rows().first(),
                section.rows().end(),
                section.columns().first(),
                section.columns().end(),
                down.cells(),
                across.cells(),
                down.count(),
                across.count(),
                binRows.first());
        return Arrays.stream(shares).mapToDouble(Double::longBitsToDouble).toArray();
    }

    @Override
    public void close() {
        space.awaitAll();
        space.free(copies.toArray(Buffer[]::new));
    }
}
