package dev.gatun.mpi;

/** What a {@link Window} can do to an item atomically, besides an {@link Op}. */
public enum WindowOp implements Operation {
    /** Overwrites it. */
    REPLACE,
    /** Leaves it as it is, so that fetching it is an atomic read. */
    NO_OP
}
