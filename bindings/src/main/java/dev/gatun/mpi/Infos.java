package dev.gatun.mpi;

import java.lang.foreign.MemorySegment;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Turns hints into an {@code MPI_Info}, and back. */
final class Infos {
    private Infos() {}

    /** It is freed when the call ends. */
    static long of(Map<String, String> hints, CallArguments call) {
        if (hints.isEmpty()) {
            return call.info();
        }
        return made(hints, call);
    }

    /** For the calls that do not take {@code MPI_INFO_NULL}. */
    static long made(Map<String, String> hints, CallArguments call) {
        Constants constants = call.mpi.constants;
        long info = adopt(call, call.calls::infoCreate);
        hints.forEach((key, value) -> call.calls.infoSet(
                info,
                call.scratch.text("the hint " + key, key, constants.number("MAX_INFO_KEY")),
                call.scratch.text(
                        "the value of " + key, Objects.requireNonNull(value), constants.number("MAX_INFO_VAL"))));
        return info;
    }

    /** What is in the info that a call makes, in the order of the keys. */
    static Map<String, String> read(CallArguments call, Consumer<MemorySegment> maker) {
        long info = adopt(call, maker);
        // Later libraries allow longer texts than the headers that we were made from.
        MemorySegment key = call.scratch.allocate(Constants.MAX_TEXT_BYTES);
        MemorySegment value = call.scratch.allocate(Constants.MAX_TEXT_BYTES);
        call.calls.infoGetNkeys(info, call.result());
        Map<String, String> hints = new TreeMap<>();
        for (int i = call.resultAsInt() - 1; i >= 0; i--) {
            call.calls.infoGetNthkey(info, i, key);
            call.calls.infoGet(info, key, Constants.MAX_TEXT_BYTES - 1, value, call.result());
            hints.put(key.getString(0), value.getString(0));
        }
        return Collections.unmodifiableMap(hints);
    }

    private static long adopt(CallArguments call, Consumer<MemorySegment> maker) {
        return call.temporary(maker, call.calls::infoFree);
    }
}
