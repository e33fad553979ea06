package dev.gatun.solver.halo;

/** Fills a block's ghost rows from its neighbours' edge rows. */
public interface Halo extends AutoCloseable {
    /** For a rank with no neighbours. */
    Halo NONE = new Halo() {
        @Override
        public void start(int copy) {}

        @Override
        public boolean poll() {
            return true;
        }

        @Override
        public void finish() {}

        @Override
        public void close() {}
    };

    /** Starts swapping rows of one of the block's two copies, once its edges are computed. */
    void start(int copy);

    /** Moves the exchange along without waiting, and tells whether it is complete. */
    boolean poll();

    /** Waits until the next pass may begin. */
    void finish();

    /** Ends a series of exchanges. All ranks must call it before they wait for each other in any other way. */
    default void settle() {}

    @Override
    void close();
}
