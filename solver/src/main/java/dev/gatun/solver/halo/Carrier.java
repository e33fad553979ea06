package dev.gatun.solver.halo;

import dev.gatun.mpi.Communicator;
import dev.gatun.mpi.PersistentRequest;
import dev.gatun.mpi.Slice;

/** The library that moves a halo's messages. */
interface Carrier {
    /** What its blocking call is named. */
    String waitCall();

    PersistentRequest prepareSend(Slice data, int peer);

    PersistentRequest prepareReceive(Slice data, int peer);

    /** See {@link Halo#settle}. */
    default void settle() {}

    record OverMpi(Communicator world, int tag) implements Carrier {
        static final int HALO_TAG = 1;
        static final int GOODBYE_TAG = 2;

        @Override
        public String waitCall() {
            return "MPI_Wait";
        }

        @Override
        public PersistentRequest prepareSend(Slice data, int peer) {
            return world.prepareSend(data, peer, tag);
        }

        @Override
        public PersistentRequest prepareReceive(Slice data, int peer) {
            return world.prepareReceive(data, peer, tag);
        }
    }
}
