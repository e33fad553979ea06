package dev.gatun.cuda;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.ToIntFunction;

/** Makes driver calls that return their result through a pointer. */
final class Results {
    private static final int TEXT_BYTES = 256;

    private Results() {}

    static int integer(String call, ToIntFunction<MemorySegment> function) {
        return call(call, Integer.BYTES, function).get(JAVA_INT, 0);
    }

    static MemorySegment pointer(String call, ToIntFunction<MemorySegment> function) {
        return MemorySegment.ofAddress(call(call, Long.BYTES, function).get(JAVA_LONG, 0));
    }

    static String text(String call, ToIntFunction<MemorySegment> function) {
        return call(call, TEXT_BYTES, function).getString(0);
    }

    static MemorySegment call(String call, long resultBytes, ToIntFunction<MemorySegment> function) {
        MemorySegment result = Arena.ofAuto().allocate(resultBytes, Long.BYTES);
        CudaException.check(call, function.applyAsInt(result));
        return result;
    }
}
