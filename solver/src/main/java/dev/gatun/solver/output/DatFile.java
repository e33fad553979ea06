package dev.gatun.solver.output;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.gatun.solver.problem.Block;
import dev.gatun.solver.sweep.Sweep;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.util.function.Consumer;

/** Text for gnuplot: a line of "x y value" for each cell, with y up, and a blank line after each row. */
public final class DatFile {
    /** Enough for N = 1,024, at up to 35 MB. */
    public static final long MAX_CELLS = 1_100_000;

    private static final int PIECE_CHARS = 1 << 16;

    private DatFile() {}

    /** The size of this rank's part, which the ranks below need to know where theirs begin. */
    public static long size(Sweep sweep, long step) {
        long[] size = {0};
        spell(sweep, step, piece -> size[0] += piece.length());
        return size[0];
    }

    public static void writeRows(FileChannel channel, long offset, Sweep sweep, long step) throws IOException {
        channel.position(offset);
        spell(sweep, step, piece -> {
            try {
                for (var bytes = US_ASCII.encode(piece); bytes.hasRemaining(); ) {
                    channel.write(bytes);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private static void spell(Sweep sweep, long step, Consumer<String> pieces) {
        Block block = sweep.block();
        StringBuilder text = new StringBuilder(block.isAtTop() ? "# x y value, at step " + step + "\n" : "");
        sweep.read(block.rowsWithRing(), (row, cells) -> {
            int y = block.grid().rows() + 1 - block.fieldRow(row);
            for (int x = 0; x < block.columns() + 2; x++) {
                text.append(x)
                        .append(' ')
                        .append(y)
                        .append(' ')
                        .append(cells.getAtIndex(JAVA_DOUBLE, x))
                        .append('\n');
                if (text.length() > PIECE_CHARS) {
                    pieces.accept(text.toString());
                    text.setLength(0);
                }
            }
            text.append('\n');
        });
        pieces.accept(text.toString());
    }
}
