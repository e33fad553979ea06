package dev.gatun.mpi;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;

/** Reads an {@code MPI_Status}. */
final class Statuses {
    static final Status FROM_NOBODY = new Status(Communicator.NO_RANK, Communicator.ANY_TAG, 0);

    private Statuses() {}

    static Status ofMessage(MemorySegment status, CallArguments call) {
        int source = status.get(JAVA_INT, call.mpi.constants.sourceOffset);
        return source < 0
                ? FROM_NOBODY
                : new Status(source, status.get(JAVA_INT, call.mpi.constants.tagOffset), bytes(status, call));
    }

    static long bytes(MemorySegment status, CallArguments call) {
        call.calls.getElementsX(status, call.type(Datatype.BYTE), call.result());
        return call.resultAsLong();
    }
}
