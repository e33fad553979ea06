package dev.gatun.mpi;

/** A binary interface of libmpi. The ABIs share function names, but not handles, constants or layouts. */
public enum Abi {
    /** Open MPI 3 and later, and what is built on it, such as HPC-X. */
    OPEN_MPI("Open MPI"),
    /** MPICH, and the libraries compatible with it: MVAPICH, Intel MPI, Cray MPICH. */
    MPICH("MPICH"),
    /** The one that MPI 5 defines for all libraries, in {@code libmpi_abi}. */
    STANDARD("MPI-5 standard");

    private final String label;

    Abi(String label) {
        this.label = label;
    }

    /** Its name in prose. */
    @Override
    public String toString() {
        return label;
    }
}
