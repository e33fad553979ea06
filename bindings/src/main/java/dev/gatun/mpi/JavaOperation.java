package dev.gatun.mpi;

import org.jspecify.annotations.Nullable;

/** @param only the one type that it takes, if it says */
record JavaOperation(
        Operation.Combiner function,
        boolean commutes,
        @Nullable Datatype only) implements Operation {}
