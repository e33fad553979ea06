package dev.gatun.cuda;

import static java.lang.foreign.ValueLayout.ADDRESS;

import dev.gatun.generated.cuda.CudaH;
import dev.gatun.os.Libc;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A CUDA call failed, or CUDA could not be loaded. The message has the library's own words. */
public final class CudaException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    CudaException(String message) {
        super(message);
    }

    static void check(String call, int code) {
        if (code != CudaH.CUDA_SUCCESS()) {
            throw new CudaException(describe(call, code));
        }
    }

    static String describe(String call, int code) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment name = arena.allocate(ADDRESS);
            MemorySegment text = arena.allocate(ADDRESS);
            if (CudaH.cuGetErrorName(code, name) != CudaH.CUDA_SUCCESS()
                    || CudaH.cuGetErrorString(code, text) != CudaH.CUDA_SUCCESS()) {
                return call + " failed with code " + code;
            }
            return call + " failed: " + Libc.string(text.get(ADDRESS, 0)) + " (" + Libc.string(name.get(ADDRESS, 0))
                    + ")";
        }
    }
}
