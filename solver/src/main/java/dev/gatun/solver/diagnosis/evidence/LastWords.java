package dev.gatun.solver.diagnosis.evidence;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * What a job's output, or the kernel's log, says of how its ranks ended.
 *
 * @param deaths in the order in which they were printed
 * @param address the one that a rank could not reach
 * @param frames of the first backtrace or traceback, innermost first
 * @param complaint the last line before the first death that reads like an error
 */
public record LastWords(
        List<Death> deaths,
        Optional<Long> address,
        List<Printed> frames,
        Optional<Thrown> thrown,
        Optional<String> complaint,
        boolean wasCancelled) {
    public static final LastWords NONE =
            new LastWords(List.of(), Optional.empty(), List.of(), Optional.empty(), Optional.empty(), false);

    private static final Pattern CARRIERS =
            Pattern.compile("lib(mpi|open-|uc[pt]|fabric|nccl|gloo)|mca_|\\b(P?MPI|uc[pt]|ompi)_");

    /** {@code number} is the signal's or the exit code, and {@code line} is in the log. */
    public record Death(How how, int number, Optional<Integer> rank, String host, long pid, long line) {
        public enum How {
            /** Its own handler printed that it had a signal. */
            HANDLER,
            SIGNAL,
            /** Hydra lists the ranks that it killed itself in the same words. */
            LISTED,
            ABORT,
            EXIT
        }
    }

    /** A frame. It is {@code offset} bytes past its function's start, or with none past its module's, unless its line is known. */
    public record Printed(String module, long offset, Stack.Frame frame) {
        /** The module of a frame that is known only not to be the program's. */
        public static final String LIBRARY = "a library";

        private static final Pattern LIBRARIES = Pattern.compile(
                LIBRARY
                        + "|(.*/)?(lib(c|m|pthread|gfortran|gomp|stdc\\+\\+|gcc_s|mpi\\w*|open-\\w+|uc[mpst]\\w*|fabric)[.-]|mca_|ld-)[^/]*");

        public boolean isOwn() {
            return !LIBRARIES.matcher(module).matches();
        }
    }

    /** An error that ends a program. */
    public record Thrown(Kind kind, String text, long line) {
        public enum Kind {
            /** An exception, a failed assertion, or a language's run-time check. */
            OWN,
            MISUSE_OF_MPI,
            NO_MEMORY,
            HEAP_DAMAGED,
            /** MPI failed for a reason of its own. */
            LIBRARY
        }
    }

    /** A peer of a rank that has crashed in its own code can no longer connect to it, and its words for that may reach the log first. */
    public boolean explain(String error) {
        return address.isPresent()
                && frames.stream().anyMatch(Printed::isOwn)
                && frames.stream()
                        .noneMatch(frame -> CARRIERS.matcher(
                                        frame.module() + " " + frame.frame().function())
                                .find())
                && error.toLowerCase(Locale.ROOT).contains("connect");
    }

    public LastWords with(List<Printed> others) {
        return new LastWords(deaths, address, others, thrown, complaint, wasCancelled);
    }
}
