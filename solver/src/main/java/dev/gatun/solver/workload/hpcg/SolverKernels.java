package dev.gatun.solver.workload.hpcg;

import dev.gatun.mpi.Buffer;
import dev.gatun.solver.rank.grid.Span;
import java.util.Optional;

/** What the host and a GPU each do in the timed sets. A Runnable is prepared work, to be run any number of times. */
interface SolverKernels {
    /**
     * The halves of the two symmetric Gauss-Seidel sweeps of a V-cycle, for A = L + D + U + C and a border B. Each keeps
     * for the next a product that will not have changed, so together they read the matrix little more than twice, not four times.
     */
    enum Sweep {
        /** x = (r - L x) / D, since x starts at zero. */
        PRE_FORWARD,
        /** kept = U x; x -= (kept + C x) / D, since D x is r - L x. */
        PRE_BACKWARD,
        /** x = (r - L x - kept - C x) / D; kept = r - L x. For a rank with no neighbours. */
        POST_FORWARD,
        /** kept += C x. Another rank begins with this, in all rows at once, while its halo travels. */
        ADD_CORRECTED,
        /** And goes on with x = (r - B x - L x - kept) / D; kept = r - B x - L x. */
        BORDERED_FORWARD,
        /** x = (kept - U x - C x) / D. */
        POST_BACKWARD
    }

    /**
     * What a V-cycle works with on one level.
     *
     * @param borderSums B x, if the rank has neighbours
     */
    record Level(SlicedMatrix a, Buffer r, Buffer x, Buffer kept, Optional<Buffer> borderSums) {}

    Runnable multiplier(SlicedMatrix a, Buffer x, Buffer y);

    /** Sets the border's rows of y to their products, or adds those. */
    Runnable multiplier(Border border, Buffer ghosts, boolean add, Buffer y);

    Runnable sweeper(Sweep sweep, Level level, Span colour);

    /** The residual, in the rows that the coarser level has, but for B x. */
    Runnable restrictor(Level level, Injection injection, Buffer coarse);

    /** Takes B x from that. */
    Runnable restrictor(Border border, Buffer borderSums, Injection injection, Buffer coarse);

    Runnable prolonger(Injection injection, Buffer coarse, Buffer x);

    /** This and the rest take whole buffers, of an even length. */
    void fill(double value, Buffer x);

    /** sum = x + factor y. */
    void add(Buffer x, double factor, Buffer y, Buffer sum);

    /** This rank's share. */
    double dot(Buffer x, Buffer y);

    /** x += alpha p and r -= alpha ap. Returns this rank's share of r . r. */
    double descend(double alpha, Buffer p, Buffer ap, Buffer x, Buffer r);
}
