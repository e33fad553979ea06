package dev.gatun.mpi;

/** Faults of particular libraries that would crash a correct program, or give it wrong results. docs/library.md lists them. */
final class KnownFaults {
    /** Its int form of MPI_Neighbor_alltoallw mixes the two degrees up. Its large-count form does not. */
    final boolean mixesDegreesUp;
    /** It reads an element's size from the bits of a type's handle, which are 0 only in the first 256. */
    final boolean needsFewTypes;
    /** On one node, compare-and-swap crashes in a window from MPI_Win_allocate, and in a rank's own part of one from MPI_Win_create. */
    final boolean needsSharedWindows;

    /** Its persistent collectives can send what a buffer held when they were prepared, or hang at their second start. */
    final boolean restartsCollectivesBadly;

    /** A non-blocking read that meets the end of the file never completes. */
    final boolean waitsAtEndOfFile;

    /** With its closing zero. Open MPI 4 builds its lock files' names in 256 bytes, and aborts if they do not fit. */
    final int pathBytes;

    KnownFaults(String version) {
        pathBytes = version.startsWith("Open MPI v4") ? 221 : 4096;
        waitsAtEndOfFile = version.startsWith("Open MPI");
        mixesDegreesUp = version.matches("(?s)MPICH Version:\\s*4\\.0\\D.*");
        needsFewTypes = mixesDegreesUp;
        needsSharedWindows = version.startsWith("Open MPI v4");
        restartsCollectivesBadly = !version.matches("(?s)Open MPI.*|MPICH Version:\\s*([5-9]|\\d\\d).*");
    }
}
