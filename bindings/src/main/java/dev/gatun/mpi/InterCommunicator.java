package dev.gatun.mpi;

import java.util.Map;

/**
 * Two groups of ranks that exchange messages with each other. {@link #rank} and {@link #size} are of this rank's own
 * group; a source, a destination, a root and the shares of a collective are of the other.
 *
 * <p>What one group gives to a collective, the other gets. In one with a root, the root names {@link #ROOT}, the rest of
 * its group {@link #NO_RANK}, and the other group the root's rank. In a request's broadcast or reduce, that rest still gives data of the right count, which is not touched. There is no {@link Data#IN_PLACE}. Scans, topologies,
 * windows, files and the other calls that MPI defines only within a group throw {@link UnsupportedOperationException}.
 */
public final class InterCommunicator extends Communicator {
    /** {@code MPI_ROOT}: what the root of a collective names as the root. */
    public static final int ROOT = Integer.MIN_VALUE + 3;

    InterCommunicator(CommHandle comm) {
        super(comm, true);
    }

    /** The number of ranks in the other group. */
    public int remoteSize() {
        return comm.peers;
    }

    /** The other group. */
    public Group remoteGroup() {
        return Groups.of(comm, true);
    }

    /**
     * Both groups as one. It is a collective.
     *
     * @param last whether this group's ranks come after the other's; the same throughout a group
     */
    public Communicator merge(boolean last) {
        return of(comm.derive((call, made) -> call.calls.intercommMerge(comm.value, last ? 1 : 0, made))
                .orElseThrow());
    }

    /** The same groups, with messages that never match this one's. It is a collective. */
    @Override
    public InterCommunicator duplicate() {
        return duplicateWithHints(Map.of());
    }

    @Override
    public InterCommunicator duplicateWithHints(Map<String, String> hints) {
        return new InterCommunicator(Subdivisions.duplicate(comm, hints));
    }
}
