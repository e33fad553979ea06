package dev.gatun.solver.output;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.gatun.solver.problem.Grid;
import dev.gatun.solver.sweep.Sweep;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;

/** VTK's XML image data, with the values appended raw. Its y axis points up, so the bottom row comes first. */
public final class VtiFile {
    private static final String HEAD = """
            <?xml version="1.0"?>
            <VTKFile type="ImageData" version="1.0" byte_order="LittleEndian" header_type="UInt64">
              <ImageData WholeExtent="$EXTENT" Origin="0 0 0" Spacing="1 1 1">
                <FieldData>
                  <DataArray type="Float64" Name="TimeValue" NumberOfTuples="1" format="ascii">$STEP</DataArray>
                </FieldData>
                <Piece Extent="$EXTENT">
                  <PointData Scalars="temperature">
                    <DataArray type="Float64" Name="temperature" format="appended" offset="0"/>
                  </PointData>
                </Piece>
              </ImageData>
              <AppendedData encoding="raw">
            _""";
    private static final String TAIL = "\n  </AppendedData>\n</VTKFile>\n";

    private VtiFile() {}

    /** Writes this rank's rows in their place, and all the rest if the first row is among them. */
    public static void writeRows(FileChannel channel, Sweep sweep, long step) throws IOException {
        Grid grid = sweep.block().grid();
        byte[] head = HEAD.replace("$EXTENT", "0 " + (grid.columns() + 1) + " 0 " + (grid.rows() + 1) + " 0 0")
                .replace("$STEP", Long.toString(step))
                .getBytes(US_ASCII);
        int offset = head.length + Long.BYTES;
        long fieldBytes = grid.cellsWithRing() * Double.BYTES;
        if (sweep.block().isAtTop()) {
            WholeFile.writeFully(
                    channel,
                    ByteBuffer.allocate(offset)
                            .order(ByteOrder.LITTLE_ENDIAN)
                            .put(head)
                            .putLong(fieldBytes)
                            .flip(),
                    0);
            WholeFile.writeFully(channel, US_ASCII.encode(TAIL), offset + fieldBytes);
        }
        RowWriter.write(channel, offset, RowWriter.Order.BOTTOM_FIRST, sweep, (_, _) -> {});
    }
}
