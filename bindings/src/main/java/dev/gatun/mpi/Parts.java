package dev.gatun.mpi;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Which items of some {@link Data} are each rank's: the counts and displacements of a collective's {@code v} form. */
public final class Parts {
    /** No parts, for an argument that only the root uses. */
    public static final Parts NONE = of();

    final int[] counts;
    final int[] offsets;
    private final long end;
    private final boolean overlapping;

    private Parts(int[] counts, int[] offsets) {
        this.counts = counts;
        this.offsets = offsets;
        if (counts.length != offsets.length) {
            throw new IllegalArgumentException(counts.length + " counts, but " + offsets.length + " offsets");
        }
        long[] sorted = new long[counts.length];
        for (int i = 0; i < counts.length; i++) {
            if (counts[i] < 0 || offsets[i] < 0) {
                throw new IllegalArgumentException("part " + i + " has a negative count or offset");
            }
            sorted[i] = counts[i] == 0 ? 0 : ((long) offsets[i] << Integer.SIZE) | counts[i];
        }
        Arrays.sort(sorted);
        long reached = 0;
        boolean overlaps = false;
        for (long part : sorted) {
            overlaps |= (part >> Integer.SIZE) < reached;
            reached = Math.max(reached, (part >> Integer.SIZE) + (int) part);
        }
        end = reached;
        overlapping = overlaps;
    }

    /** Parts of these lengths, one after another in rank order. */
    public static Parts of(int... counts) {
        int[] own = counts.clone();
        int[] offsets = new int[own.length];
        for (int i = 1; i < own.length; i++) {
            if ((long) offsets[i - 1] + own[i - 1] > Integer.MAX_VALUE) {
                throw new IllegalArgumentException("part " + i + " begins past what MPI's int can say");
            }
            offsets[i] = offsets[i - 1] + own[i - 1];
        }
        return new Parts(own, offsets);
    }

    /** Parts of these lengths that begin at these items. */
    public static Parts at(int[] counts, int[] offsets) {
        return new Parts(counts.clone(), offsets.clone());
    }

    /** The items in a rank's part. */
    public int count(int rank) {
        return counts[rank];
    }

    /** The first of them. */
    public int offset(int rank) {
        return offsets[rank];
    }

    /** How many items it takes to hold all parts. */
    public long span() {
        return end;
    }

    /** The memory of each part that is not empty; with no parts, all of it. */
    List<MemorySegment> within(Data data, MemorySegment memory) {
        long extent = data.type().extent();
        return counts.length == 0
                ? List.of(memory)
                : IntStream.range(0, counts.length)
                        .filter(i -> counts[i] > 0)
                        .mapToObj(i -> memory.asSlice(offsets[i] * extent, counts[i] * extent))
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
