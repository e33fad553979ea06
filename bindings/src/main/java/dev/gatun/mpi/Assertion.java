package dev.gatun.mpi;

import java.util.Set;

/** A promise to a call that opens or ends a {@link Window}'s epoch, which may make it faster: C's {@code MPI_MODE_}. */
public enum Assertion {
    /** For a lock, no other rank holds or asks for one that conflicts. For the rest, the other side is ready already. */
    NO_CHECK,
    /** This rank has not written its part of the window since the last synchronisation. */
    NO_STORE,
    /** No rank will put or accumulate into this rank's part before the next. */
    NO_PUT,
    /** No rank has an access for this fence to complete. All ranks give it, or none. */
    NO_PRECEDE,
    /** This fence opens no epoch. All ranks give it, or none. */
    NO_SUCCEED;

    static int bits(Assertion[] given, Set<Assertion> allowed, Constants constants) {
        int bits = 0;
        for (Assertion assertion : given) {
            if (!allowed.contains(assertion)) {
                throw new IllegalArgumentException("this call does not take " + assertion);
            }
            bits |= constants.number("MODE_" + assertion.name().replace("_", ""));
        }
        return bits;
    }
}
