package dev.gatun.mpi;

/** The checks on how a collective's items are shared among the ranks. */
final class Shares {
    private Shares() {}

    /** The items of {@code all} that are each rank's. */
    static long each(Data all, int ranks) {
        if (ranks == 0 ? all.count() != 0 : all.count() % ranks != 0) {
            throw new IllegalArgumentException(all.count() + " items cannot be shared evenly by " + ranks + " ranks");
        }
        return ranks == 0 ? 0 : all.count() / ranks;
    }

    static void requireAlike(long items, Datatype type, long otherItems, Datatype other) {
        if (!type.matches(items, other, otherItems)) {
            throw new IllegalArgumentException("this rank's share is " + items + " x " + type + " on one side, and "
                    + otherItems + " x " + other + " on the other");
        }
    }
}
