package dev.gatun.solver.run;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.gatun.solver.Failure;
import dev.gatun.solver.Text;
import dev.gatun.solver.problem.Block;
import dev.gatun.solver.problem.Fingerprint;
import dev.gatun.solver.problem.Plate;
import dev.gatun.solver.problem.Range;
import dev.gatun.solver.problem.RowChecksum;
import dev.gatun.solver.problem.RowReader;
import dev.gatun.solver.problem.Start;
import dev.gatun.solver.problem.StoredField;
import dev.gatun.solver.sweep.Sweep;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;

/** Gives a sweep its values. From a file, each rank reads its own rows. */
final class FieldInput {
    /** The field at step 0, and the range of its values. */
    record Loaded(Start start, Range range) {}

    private FieldInput() {}

    static Loaded plate(Sweep sweep, Plate plate) {
        sweep.initialise(plate);
        return new Loaded(Start.of(plate), plate.range());
    }

    static Loaded initial(Team team, Sweep sweep, Path file, StoredField field) {
        Range[] mine = {Range.EMPTY};
        String checksum =
                load(team, sweep, file, field, (row, cells) -> mine[0] = mine[0].with(checked(file, row, cells)));
        Range range = new Range(
                Arrays.stream(team.allValues(mine[0].low())).min().orElseThrow(),
                Arrays.stream(team.allValues(mine[0].high())).max().orElseThrow());
        return new Loaded(Start.of(field.grid(), checksum), range);
    }

    /** Returns the checksum of all that the ranks read. {@code inspector} gets each row, counted from the ring. */
    static String load(Team team, Sweep sweep, Path file, StoredField field, Sweep.RowVisitor inspector) {
        Block block = sweep.block();
        RowChecksum checksum = new RowChecksum();
        team.agreeTo(() -> {
            try (FileChannel channel = FileChannel.open(file);
                    RowReader reader = new RowReader(channel, field, block.fieldRows())) {
                sweep.write(block.rowsWithRing(), (row, cells) -> {
                    reader.read(block.fieldRow(row), cells);
                    inspector.visit(block.fieldRow(row), cells);
                    checksum.add(block.fieldRow(row), cells);
                });
            } catch (IOException e) {
                throw unreadable(team, file, e);
            } catch (UncheckedIOException e) {
                throw unreadable(team, file, Objects.requireNonNull(e.getCause()));
            }
        });
        return Fingerprint.format(team.sum(checksum.sum()));
    }

    private static Failure unreadable(Team team, Path file, IOException cause) {
        return Failure.badInput("cannot read " + file + ": " + Failure.reason(cause)
                + (team.isRoot() ? "" : "; every rank reads it, so it must be on a shared file system"));
    }

    private static Range checked(Path file, int row, MemorySegment cells) {
        double low = Double.MAX_VALUE;
        double high = -Double.MAX_VALUE;
        for (int j = 0; j < cells.byteSize() / Double.BYTES; j++) {
            double value = cells.getAtIndex(JAVA_DOUBLE, j);
            if (!Double.isFinite(4 * value)) {
                throw Failure.badInput(file + ": the value at [" + row + ", " + j + "] is "
                        + (Double.isNaN(value) ? "NaN" : Text.exact(value))
                        + (Double.isFinite(value)
                                ? ", so large that a sum of four overflows"
                                : ", and every one must be finite"));
            }
            low = Math.min(low, value);
            high = Math.max(high, value);
        }
        return new Range(low, high);
    }
}
