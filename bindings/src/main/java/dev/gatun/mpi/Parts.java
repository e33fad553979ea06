package dev.gatun.mpi;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Which items of some {@link Data} are each rank's: the counts and displacements of a collective's {@code v} form. */
public final class Parts {
    /** No parts, for an argument that only the root uses. */
    public static final Parts NONE = of();

    final long[] counts;
    final long[] offsets;
    private final long end;
    private final boolean overlapping;

    private Parts(long[] counts, long[] offsets) {
        this.counts = counts;
        this.offsets = offsets;
        if (counts.length != offsets.length) {
            throw new IllegalArgumentException(counts.length + " counts, but " + offsets.length + " offsets");
        }
        long[] starts = new long[counts.length];
        long[] ends = new long[counts.length];
        for (int i = 0; i < counts.length; i++) {
            if (counts[i] < 0 || offsets[i] < 0) {
                throw new IllegalArgumentException("part " + i + " has a negative count or offset");
            }
            if (counts[i] > Long.MAX_VALUE - offsets[i]) {
                throw new IllegalArgumentException("part " + i + " ends past any memory");
            }
            starts[i] = counts[i] == 0 ? 0 : offsets[i];
            ends[i] = starts[i] + counts[i];
        }
        Arrays.sort(starts);
        Arrays.sort(ends);
        boolean overlaps = false;
        for (int i = 1; i < counts.length; i++) {
            overlaps |= starts[i] < ends[i - 1];
        }
        end = counts.length == 0 ? 0 : ends[counts.length - 1];
        overlapping = overlaps;
    }

    /** Parts of these lengths, one after another in rank order. */
    public static Parts of(int... counts) {
        Parts parts = ofLarge(widen(counts));
        for (int i = 0; i < counts.length; i++) {
            if (parts.offsets[i] > Integer.MAX_VALUE) {
                throw new IllegalArgumentException("part " + i + " begins past what an int can say: use ofLarge");
            }
        }
        return parts;
    }

    /** Parts of these lengths that begin at these items. */
    public static Parts at(int[] counts, int[] offsets) {
        return new Parts(widen(counts), widen(offsets));
    }

    /** As {@link #of}. A count or an offset past 2^31 - 1 needs MPI 4. */
    public static Parts ofLarge(long... counts) {
        long[] own = counts.clone();
        long[] offsets = new long[own.length];
        for (int i = 1; i < own.length; i++) {
            offsets[i] = offsets[i - 1] + own[i - 1];
        }
        return new Parts(own, offsets);
    }

    /** As {@link #at}. A count or an offset past 2^31 - 1 needs MPI 4. */
    public static Parts atLarge(long[] counts, long[] offsets) {
        return new Parts(counts.clone(), offsets.clone());
    }

    private static long[] widen(int[] values) {
        long[] wide = new long[values.length];
        for (int i = 0; i < wide.length; i++) {
            wide[i] = values[i];
        }
        return wide;
    }

    /**
     * The items in a rank's part.
     *
     * @throws ArithmeticException if it takes {@link #largeCount} to tell
     */
    public int count(int rank) {
        return Math.toIntExact(counts[rank]);
    }

    /**
     * The first of them.
     *
     * @throws ArithmeticException if it takes {@link #largeOffset} to tell
     */
    public int offset(int rank) {
        return Math.toIntExact(offsets[rank]);
    }

    /** As {@link #count}, for parts of any size. */
    public long largeCount(int rank) {
        return counts[rank];
    }

    /** As {@link #offset}, for parts of any size. */
    public long largeOffset(int rank) {
        return offsets[rank];
    }

    /** How many items it takes to hold all parts. */
    public long span() {
        return end;
    }

    /** Whether they follow one another from the first item, in rank order. */
    boolean isConsecutive() {
        return Arrays.equals(offsets, ofLarge(counts).offsets);
    }

    /** The memory of each part that is not empty; with no parts, all of it. */
    List<MemorySegment> within(Data data, MemorySegment memory) {
        Datatype type = data.type();
        return counts.length == 0
                ? List.of(memory)
                : IntStream.range(0, counts.length)
                        .filter(i -> counts[i] > 0)
                        .mapToObj(i -> memory.asSlice(offsets[i] * type.extent(), type.bytesOf(counts[i])))
                        .toList();
    }

    void check(Data data, int ranks, boolean written) {
        if (counts.length != ranks) {
            throw new IllegalArgumentException(counts.length + " parts for " + ranks + " ranks");
        }
        if (end > data.count()) {
            throw new IndexOutOfBoundsException("the parts need " + end + " items, and there are " + data.count());
        }
        if (written && overlapping) {
            throw new IllegalArgumentException("parts that are received into overlap");
        }
    }
}
