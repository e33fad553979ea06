package dev.gatun.mpi;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;

/**
 * How items are combined: an {@link Op}, a {@link WindowOp}, or a function written in Java.
 *
 * <p>A function must be associative, and the same on every rank. It works on host memory, in reductions but not in
 * windows, and may not call MPI. Any thread that is in MPI may run it. If it throws, the reduction still runs to its
 * end, and then throws an {@link MpiException} with that cause on that rank alone. Other ranks may then hold wrong
 * results, so let that abort the job.
 *
 * <p>It is a plain value, with nothing to free.
 */
public sealed interface Operation permits Op, WindowOp, JavaOperation {
    /** Combines two items of the reduction's type, which may be a derived one. */
    @FunctionalInterface
    interface Combiner {
        /**
         * Both segments are valid only until this returns.
         *
         * @param left the item of the lower ranks; read-only
         * @param right the item of the higher ranks, which is to be overwritten with the result
         */
        void combine(MemorySegment left, MemorySegment right);
    }

    /** A function that MPI applies in the order of the ranks. */
    static Operation ordered(Combiner function) {
        return new JavaOperation(Objects.requireNonNull(function), false, null);
    }

    /** A function whose arguments MPI may swap, which can be faster. */
    static Operation commutative(Combiner function) {
        return new JavaOperation(Objects.requireNonNull(function), true, null);
    }

    /** An {@link #ordered} function of {@link Datatype#DOUBLE}s. */
    static Operation ofDoubles(DoubleBinaryOperator function) {
        Objects.requireNonNull(function);
        return new JavaOperation(
                (left, right) -> right.set(
                        JAVA_DOUBLE, 0, function.applyAsDouble(left.get(JAVA_DOUBLE, 0), right.get(JAVA_DOUBLE, 0))),
                false,
                Datatype.DOUBLE);
    }

    /** An {@link #ordered} function of {@link Datatype#LONG}s. */
    static Operation ofLongs(LongBinaryOperator function) {
        Objects.requireNonNull(function);
        return new JavaOperation(
                (left, right) ->
                        right.set(JAVA_LONG, 0, function.applyAsLong(left.get(JAVA_LONG, 0), right.get(JAVA_LONG, 0))),
                false,
                Datatype.LONG);
    }
}
