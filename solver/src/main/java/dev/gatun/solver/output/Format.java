package dev.gatun.solver.output;

import dev.gatun.solver.Failure;
import dev.gatun.solver.Text;
import dev.gatun.solver.problem.Grid;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;

/** What {@code --output} can write. */
public enum Format {
    NPY,
    VTI,
    DAT,
    PNG;

    /** The format that a file's name asks for, if it suits the grid. */
    public static Format of(Path file, Grid grid) {
        String name = file.toString().toLowerCase(Locale.ROOT);
        Format format = Arrays.stream(values())
                .filter(known -> name.endsWith("." + Text.name(known)))
                .findFirst()
                .orElseThrow(
                        () -> Failure.badInput(file + ": --output needs a name that ends in .npy, .vti, .dat or .png"
                                + (name.endsWith(".gif") ? "; a GIF comes from --animation" : "")));
        if (format == DAT && grid.cellsWithRing() > DatFile.MAX_CELLS) {
            throw Failure.badInput(file + ": .dat is text, for at most " + DatFile.MAX_CELLS + " cells, and a " + grid
                    + " grid has " + grid.cellsWithRing() + " with its ring: use .npy, .vti or .png");
        }
        return format;
    }

    /** The least that a file takes. */
    public long leastBytes(Grid grid) {
        return this == PNG ? 0 : grid.cellsWithRing() * Double.BYTES;
    }
}
