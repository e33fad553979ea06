package dev.gatun.solver.launch.agent;

import dev.gatun.solver.base.host.SystemFiles;
import dev.gatun.solver.launch.agent.InputOutputCall.Kind;
import java.util.List;
import java.util.Optional;

/**
 * The one that a thread is asleep in.
 *
 * @param number -1 if it is in none, as in a page fault
 * @param argument its first, which for most is a descriptor
 */
record SystemCall(long number, long argument, long stackPointer, long programCounter) {
    private static final long O_DSYNC = 0x1000;

    /** Empty if it runs, or may not be traced. */
    static Optional<SystemCall> of(Proc thread) {
        // Its number, its arguments, the stack pointer and the program counter.
        String[] words = thread.text("syscall").split(" ", -1);
        return words.length < 3
                ? Optional.empty()
                : Optional.of(new SystemCall(
                        Long.parseLong(words[0]),
                        hexadecimal(words[1]),
                        hexadecimal(words[words.length - 2]),
                        hexadecimal(words[words.length - 1])));
    }

    private static long hexadecimal(String word) {
        return Long.parseUnsignedLong(word.replace("0x", ""), 16);
    }

    private boolean is(Kind... kinds) {
        return InputOutputCall.numbered(number)
                .filter(call -> List.of(kinds).contains(call.kind))
                .isPresent();
    }

    boolean isInputOutput() {
        return InputOutputCall.numbered(number).isPresent();
    }

    /** Not on a pipe, a socket or a terminal. */
    boolean isOnAFile(Proc thread) {
        String target = is(Kind.ON_DESCRIPTOR) ? thread.link("fd/" + argument) : "";
        return is(Kind.ON_FILES, Kind.SYNC) || (target.startsWith("/") && !target.startsWith("/dev/"));
    }

    /** Whether it waits for a write to reach the disk. */
    boolean isSynchronous(Proc thread) {
        return is(Kind.SYNC)
                || (is(Kind.ON_DESCRIPTOR)
                        && (Long.parseLong(
                                                SystemFiles.field(
                                                                thread.folder().resolve("fdinfo/" + argument), "flags:")
                                                        .orElse("0"),
                                                8)
                                        & O_DSYNC)
                                != 0);
    }
}
