package dev.gatun.solver.workload.hpcg;

import dev.gatun.mpi.Buffer;

/** What the host and a GPU each do to a {@link RowMatrix}. A Runnable is prepared work, to be run any number of times. */
interface RowKernels {
    /** Rows are numbered in chunks of so many. */
    int CHUNK = 1024;

    /** No row has so many neighbours. */
    int MAX_COLOURS = 32;

    void generate(Geometry geometry, RowMatrix a);

    /** As {@link Geometry#injectedRows}. */
    Buffer injectedRows(Geometry geometry);

    Runnable multiplier(RowMatrix a, Buffer x, Buffer ghosts, Buffer y);

    /** Gauss-Seidel in natural order, forward and back. */
    Runnable smoother(RowMatrix a, Buffer r, Buffer x, Buffer ghosts);

    /** Gives each row in turn the least colour that none of its earlier neighbours has. */
    void colour(RowMatrix a, Buffer colours);

    /** Numbers each chunk's rows of each colour on from {@code next[colour][chunk]}, which it advances. */
    void number(Buffer colours, int rows, Buffer next, Buffer positions);

    /** Replaces each key by the table's entry. */
    void lookUp(Buffer table, Buffer keys, int count);

    void permute(Buffer from, Buffer positions, int count, Buffer to);

    /** Fills {@link Injection#coarseRows}, and returns the least of the fine rows. */
    int link(Buffer fineRows, Buffer coarsePositions, int count, Buffer coarseRows);

    /** The rows in a slice. */
    int sliceRows();

    /** Finds the most entries of any row, as [part][slice]. */
    void measure(RowMatrix a, Buffer positions, Buffer coarseRows, int slices, Buffer widths);

    void slice(RowMatrix a, Buffer positions, Buffer coarseRows, SlicedMatrix to);

    /** The border's rows are still the natural ones. */
    void copyBorder(RowMatrix a, Border to);
}
