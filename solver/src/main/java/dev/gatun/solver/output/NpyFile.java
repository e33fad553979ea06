package dev.gatun.solver.output;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.gatun.solver.problem.Block;
import dev.gatun.solver.problem.Grid;
import dev.gatun.solver.sweep.Sweep;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;

/** NumPy's format 1.0: a header, then the field with its ring, row by row. */
public final class NpyFile {
    private static final int HEADER_BYTES = 128;

    private NpyFile() {}

    /** Writes this rank's rows in their place, and the header if the first row is among them. */
    public static void writeRows(FileChannel channel, Sweep sweep) throws IOException {
        Block block = sweep.block();
        if (block.isAtTop()) {
            WholeFile.writeFully(channel, header(block.grid()), 0);
        }
        RowWriter.write(channel, HEADER_BYTES, RowWriter.Order.TOP_FIRST, sweep, (_, _) -> {});
    }

    private static ByteBuffer header(Grid grid) {
        ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        header.put((byte) 0x93).put("NUMPY".getBytes(US_ASCII)).put((byte) 1).put((byte) 0);
        int length = header.remaining() - Short.BYTES;
        String fields = "{'descr': '<f8', 'fortran_order': False, 'shape': (" + (grid.rows() + 2) + ", "
                + (grid.columns() + 2) + "), }";
        String padded = fields + " ".repeat(length - fields.length() - 1) + "\n";
        return header.putShort((short) length).put(padded.getBytes(US_ASCII)).flip();
    }
}
