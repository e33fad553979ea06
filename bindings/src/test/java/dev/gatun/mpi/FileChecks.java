package dev.gatun.mpi;

import static dev.gatun.mpi.Refusals.badArgument;
import static dev.gatun.mpi.Refusals.badState;
import static dev.gatun.mpi.Refusals.refused;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** MPI-IO, checked against what Java reads from the same file. */
final class FileChecks {
    private static final StandardOpenOption[] FRESH = {
        StandardOpenOption.READ,
        StandardOpenOption.WRITE,
        StandardOpenOption.CREATE,
        StandardOpenOption.TRUNCATE_EXISTING
    };

    private final Mpi mpi;
    private final Communicator all;
    private final int me;
    private final int size;
    private final Path path;
    private int round;

    FileChecks(Mpi mpi, Path folder) {
        this.mpi = mpi;
        all = mpi.world();
        me = all.rank();
        size = all.size();
        path = folder.resolve("run at 12:30.bin");
    }

    void run() {
        MpiFile file = all.openFile(path, Map.of("cb_buffer_size", "1048576"), FRESH);
        file.setHints(Map.of("cb_buffer_size", "1048576"));
        // Open MPI shows none.
        assertThat(file.hints().getOrDefault("cb_buffer_size", mpi.abi() == Abi.OPEN_MPI ? "1048576" : ""))
                .isEqualTo("1048576");
        interleaved(file);
        sharedPosition(file);
        sizes(file);
        badState("file(s)", mpi::finish);
        file.close();
        modes();
        MpiFile full = mpi.self().openFile(Path.of("/dev/full"), StandardOpenOption.WRITE);
        refused(MpiException.class, "/dev/full", () -> full.write(Data.of(new int[10_000])));
        full.close();
    }

    /** Each way of writing is read back by its twin. Rank r sees every size-th double from r on, after a header. */
    private void interleaved(MpiFile file) {
        file.setView(8 + 8L * me, Datatype.DOUBLE, Datatype.DOUBLE.resized(8L * size));
        assertThat(file.byteOffset(1)).isEqualTo(8 + 8L * me + 8L * size);
        roundTrip(file, file::write, file::read);
        assertThat(file.position()).isEqualTo(2);
        roundTrip(file, file::writeAll, file::readAll);
        roundTrip(file, out -> file.writeAt(0, out), in -> file.readAt(0, in));
        roundTrip(file, out -> file.writeAtAll(0, out), in -> file.readAtAll(0, in));
        roundTrip(file, out -> file.startWrite(out).await(), in -> items(file.startRead(in)));
        roundTrip(file, out -> file.startWriteAll(out).await(), in -> items(file.startReadAll(in)));
        roundTrip(file, out -> file.startWriteAt(0, out).await(), in -> items(file.startReadAt(0, in)));
        roundTrip(file, out -> file.startWriteAtAll(0, out).await(), in -> items(file.startReadAtAll(0, in)));

        badArgument("whole number", () -> file.write(Data.of(new int[1])));
        badArgument("negative", () -> file.readAt(-1, Data.NONE));
        badArgument("past any file", () -> file.writeAt(1L << 61, Data.of(new double[1])));
        badArgument("ascending", () -> file.setView(0, Datatype.INT, Datatype.INT.indexed(1, new int[] {1, 0})));
        badArgument("made of its unit", () -> file.setView(0, Datatype.INT, Datatype.DOUBLE));
        Request pending = file.startReadAt(0, Place.BUFFER.of(0).slice());
        badState("still used", file::close);
        badState("still used", () -> file.setView(0, Datatype.INT, Datatype.INT));
        pending.await();
        all.barrier();
    }

    private static long items(Request request) {
        request.await();
        return request.status().orElseThrow().count(Datatype.DOUBLE);
    }

    private void roundTrip(MpiFile file, Consumer<Slice> write, Function<Slice, Long> read) {
        int first = 100 * ++round;
        file.seek(0);
        write.accept(Place.BUFFER.of(first + me, first + size + me).slice());
        assertThat(Arrays.copyOfRange(contents(file), 1, 1 + 2 * size))
                .as("round %s", round)
                .containsExactly(IntStream.range(first, first + 2 * size)
                        .asDoubleStream()
                        .toArray());
        file.seek(0);
        Place.Doubles in = Place.BUFFER.of(0, 0);
        assertThat(read.apply(in.slice())).as("round %s", round).isEqualTo(2);
        in.expect(first + me, first + size + me);
        all.barrier();
    }

    private void sharedPosition(MpiFile file) {
        file.setSize(0);
        file.setView(0, Datatype.DOUBLE, Datatype.DOUBLE);
        Slice own = Place.BUFFER.of(me).slice();
        double[] ranks = IntStream.range(0, size).asDoubleStream().toArray();
        file.writeOrdered(own);
        all.barrier();
        file.writeShared(own);
        all.barrier();
        file.startWriteShared(own).await();
        double[] written = contents(file);
        assertThat(file.sharedPosition()).isEqualTo(3L * size);
        assertThat(written).hasSize(3 * size).startsWith(ranks);
        all.barrier();

        file.seekShared(0);
        Place.Doubles in = Place.BUFFER.of(-1);
        assertThat(file.readOrdered(in.data())).isOne();
        in.expect(me);
        for (Function<Slice, Long> read :
                List.<Function<Slice, Long>>of(file::readShared, to -> items(file.startReadShared(to)))) {
            all.barrier();
            assertThat(read.apply(in.slice())).isOne();
            double[] drawn = new double[size];
            all.allGather(in.data(), Data.of(drawn));
            assertThat(drawn).containsExactlyInAnyOrder(ranks);
        }
        assertThat(file.readAt(3L * size - 1, Data.of(new double[5]))).isOne();
        Supplier<Long> pastTheEnd = () ->
                items(file.startReadAt(3L * size - 1, Place.BUFFER.of(0, 0).slice()));
        if (mpi.abi() == Abi.OPEN_MPI) {
            refused(MpiException.class, "past the end", pastTheEnd::get);
        } else {
            assertThat(pastTheEnd.get()).isOne();
        }
    }

    private void sizes(MpiFile file) {
        all.barrier();
        file.setView(0, Datatype.INT, Datatype.INT.indexed(1, new int[0]));
        badArgument("view is empty", () -> file.write(Data.of(new int[1])));
        file.setView(0, Datatype.BYTE, Datatype.BYTE);
        file.preallocate(4096);
        all.barrier();
        assertThat(file.size()).isEqualTo(4096);
        assertThat(file.isAtomic()).isFalse();
        file.setAtomic(true);
        assertThat(file.isAtomic()).isTrue();
    }

    private void modes() {
        MpiFile file = all.openFile(path, StandardOpenOption.APPEND);
        assertThat(file.position()).isEqualTo(4096);
        badState("not opened with READ", () -> file.read(Data.NONE));
        file.close();
        MpiFile read = all.openFile(path);
        badState("not opened with WRITE", () -> read.write(Data.NONE));
        read.close();
        badState("file is closed", read::size);
        Path longest =
                path.resolveSibling("x".repeat(219 - path.getParent().toString().length()));
        all.openFile(longest, FRESH).close();
        assertThat(longest).exists();
        badArgument("takes at most", () -> all.openFile(Path.of("x".repeat(5000))));
        badArgument("needs WRITE", () -> all.openFile(path, StandardOpenOption.CREATE));
        refused(
                MpiException.class,
                path.toString(),
                () -> all.openFile(path, StandardOpenOption.WRITE, StandardOpenOption.CREATE_NEW));
        MpiFile cut = all.openFile(path, FRESH);
        assertThat(cut.size()).isZero();
        cut.close();
        all.barrier();
        if (me == 0) {
            mpi.deleteFile(path);
        }
        all.barrier();
        assertThat(path).doesNotExist();
        refused(MpiException.class, path.toString(), () -> all.openFile(path));
    }

    private double[] contents(MpiFile file) {
        file.sync();
        all.barrier();
        file.sync();
        try {
            return MemorySegment.ofArray(Files.readAllBytes(path)).toArray(ValueLayout.JAVA_DOUBLE_UNALIGNED);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
