package dev.gatun.mpi;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.gatun.generated.calls.MpiCalls;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Set;

/** Puts a failed call into words. */
record CallFailures(MpiLibrary library) implements MpiCalls.Failures {
    /** MPI cannot be asked about these. */
    private static final Set<String> UNEXPLAINED = Set.of("MPI_Init_thread", "MPI_Finalize", "MPI_Error_string");

    @Override
    public RuntimeException failed(String function, int code) {
        if (UNEXPLAINED.contains(function)) {
            return new MpiException(function + " failed with code " + code);
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment text = arena.allocate(Constants.MAX_TEXT_BYTES);
            library.calls().errorString(code, text, arena.allocate(JAVA_INT));
            return new MpiException(function + " failed: " + text.getString(0));
        } catch (MpiException _) {
            return new MpiException(function + " failed: error code " + code);
        }
    }

    @Override
    public RuntimeException missing(String function, String since) {
        String lack = function + " needs MPI " + since + ", and " + library.path() + " lacks it";
        return function.endsWith("_c")
                ? new IllegalArgumentException("a count or an offset past " + Integer.MAX_VALUE
                        + " is more than MPI takes here: " + lack + ". Use a larger type, such as a contiguous one")
                : new MpiException(lack);
    }
}
