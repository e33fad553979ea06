package dev.gatun.mpi;

/** An MPI call failed, or no MPI library could be loaded. The message has the library's own words. */
public final class MpiException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    MpiException(String message) {
        super(message);
    }

    MpiException(String message, Throwable cause) {
        super(message, cause);
    }
}
