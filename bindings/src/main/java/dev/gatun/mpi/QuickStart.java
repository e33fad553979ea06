package dev.gatun.mpi;

import dev.gatun.generated.standard.StandardH;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * {@code MPI_Start} as a critical call, which jextract cannot generate. An ordinary call returns through a memory
 * fence, which waits for the message to reach the other core. A critical one holds up the garbage collector instead,
 * so it is only for starts that take no time.
 */
final class QuickStart {
    /** Ordinary starts that come first: one may have to connect, and linking this call costs milliseconds. */
    static final int STARTS_BEFORE = 1000;

    /** MPI may copy the message at once. */
    private static final long MAX_BYTES = 4096;

    private static final class Linked {
        // The function takes one pointer under every ABI, so any of the generated sets describes it.
        @SuppressWarnings("restricted")
        static final MethodHandle START = Linker.nativeLinker()
                .downcallHandle(
                        StandardH.MPI_Start$address(), StandardH.MPI_Start$descriptor(), Linker.Option.critical(false));
    }

    private QuickStart() {}

    /** Not where it might wait for a GPU, or for a lock that another thread holds. */
    static boolean suits(Slice data, ThreadLevel level) {
        return data.byteSize() <= MAX_BYTES && !data.buffer().isOnDevice() && level != ThreadLevel.MULTIPLE;
    }

    static int start(MemorySegment request) {
        try {
            return (int) Linked.START.invokeExact(request);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }
}
