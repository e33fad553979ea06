package dev.gatun.mpi;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * How a derived type is made, and what that comes to in bytes.
 *
 * @param name the calls that made it, in full
 * @param element the predefined type of all its numbers, unless they differ
 * @param lowerBound MPI's; only types derived from this one feel it
 * @param span the memory that one item needs, from its address on
 * @param ascending whether its numbers lie in the order in which they are sent
 */
record Derivation(
        String name,
        @Nullable Datatype element,
        long alignment,
        long size,
        long lowerBound,
        long extent,
        long span,
        boolean ascending,
        Constructor constructor) {
    /** The call of MPI's that makes it. */
    @FunctionalInterface
    interface Constructor {
        void call(CallArguments call, MemorySegment made);
    }

    static Derivation contiguous(Datatype base, int items) {
        String how = "contiguous(" + items + ")";
        require(items >= 1, how + " needs at least one item");
        return blocks(
                base,
                how,
                items,
                0,
                product(items - 1, base.extent()),
                true,
                (call, made) -> call.calls.typeContiguous(items, call.type(base), made));
    }

    static Derivation vector(Datatype base, int blocks, int length, int stride) {
        String how = "vector(" + blocks + ", " + length + ", " + stride + ")";
        return strided(
                base,
                how,
                blocks,
                length,
                product(stride, base.extent()),
                (call, made) -> call.calls.typeVector(blocks, length, stride, call.type(base), made));
    }

    static Derivation vectorInBytes(Datatype base, int blocks, int length, long stride) {
        String how = "vectorInBytes(" + blocks + ", " + length + ", " + stride + ")";
        requireAligned(base, how, stride);
        return strided(
                base,
                how,
                blocks,
                length,
                stride,
                (call, made) -> call.calls.typeCreateHvector(blocks, length, stride, call.type(base), made));
    }

    private static Derivation strided(
            Datatype base, String how, int blocks, int length, long stride, Constructor make) {
        require(
                blocks >= 1 && length >= 1 && stride >= product(length, base.extent()),
                how + " needs at least one block of at least one item, and blocks that do not overlap");
        long last = sum(product(blocks - 1, stride), product(length - 1, base.extent()));
        return blocks(base, how, (long) blocks * length, 0, last, true, make);
    }

    static Derivation indexed(Datatype base, int[] lengths, int[] starts) {
        String how = "indexed(" + Arrays.toString(lengths) + ", " + Arrays.toString(starts) + ")";
        return listed(
                base,
                how,
                lengths,
                inBytes(base, starts),
                (call, made) -> call.calls.typeIndexed(
                        lengths.length, call.scratch.ints(lengths), call.scratch.ints(starts), call.type(base), made));
    }

    static Derivation indexed(Datatype base, int length, int[] starts) {
        int[] lengths = new int[starts.length];
        Arrays.fill(lengths, length);
        String how = "indexed(" + length + ", " + Arrays.toString(starts) + ")";
        return listed(
                base,
                how,
                lengths,
                inBytes(base, starts),
                (call, made) -> call.calls.typeCreateIndexedBlock(
                        starts.length, length, call.scratch.ints(starts), call.type(base), made));
    }

    static Derivation indexedInBytes(Datatype base, int[] lengths, long[] starts) {
        String how = "indexedInBytes(" + Arrays.toString(lengths) + ", " + Arrays.toString(starts) + ")";
        Arrays.stream(starts).forEach(start -> requireAligned(base, "indexedInBytes", start));
        return listed(
                base,
                how,
                lengths,
                starts,
                (call, made) -> call.calls.typeCreateHindexed(
                        lengths.length, call.scratch.ints(lengths), call.scratch.longs(starts), call.type(base), made));
    }

    private static long[] inBytes(Datatype base, int[] starts) {
        return Arrays.stream(starts)
                .mapToLong(start -> product(start, base.extent()))
                .toArray();
    }

    private static Derivation listed(Datatype base, String how, int[] lengths, long[] starts, Constructor make) {
        require(lengths.length == starts.length, lengths.length + " lengths, but " + starts.length + " starts");
        long items = 0;
        long first = Long.MAX_VALUE;
        long last = 0;
        boolean ascending = true;
        for (int i = 0; i < starts.length; i++) {
            if (lengths[i] < 0 || starts[i] < 0) {
                throw new IllegalArgumentException("block " + i + " has a negative length or start");
            }
            if (lengths[i] > 0) {
                ascending &= items == 0 || starts[i] > last;
                items += lengths[i];
                first = Math.min(first, starts[i]);
                last = Math.max(last, sum(starts[i], product(lengths[i] - 1, base.extent())));
            }
        }
        return blocks(base, how, items, first, last, ascending, make);
    }

    /** So many items of a type, the lowest and the highest of them at these bytes. */
    private static Derivation blocks(
            Datatype base, String how, long items, long first, long last, boolean ascending, Constructor make) {
        if (items == 0 || base.size() == 0) {
            return of(base, how, 0, 0, 0, 0, true, make);
        }
        return of(
                base,
                how,
                items,
                sum(first, base.lowerBound()),
                sum(last - first, base.extent()),
                sum(last, base.span),
                ascending && (items == 1 || base.span - base.lowerBound() <= base.extent()),
                make);
    }

    static Derivation subarray(Datatype base, int[] sizes, int[] part, int[] starts) {
        String how = "subarray(" + Arrays.toString(sizes) + ", " + Arrays.toString(part) + ", "
                + Arrays.toString(starts) + ")";
        requireDimensions(how, sizes, part, starts);
        long items = 1;
        for (int i = 0; i < sizes.length; i++) {
            require(
                    part[i] >= 1 && starts[i] >= 0 && (long) starts[i] + part[i] <= sizes[i],
                    how + " is empty or leaves its array in dimension " + i);
            items = product(items, part[i]);
        }
        return withinArray(
                base,
                how,
                items,
                sizes,
                (call, made) -> call.calls.typeCreateSubarray(
                        sizes.length,
                        call.scratch.ints(sizes),
                        call.scratch.ints(part),
                        call.scratch.ints(starts),
                        call.mpi.constants.number("ORDER_C"),
                        call.type(base),
                        made));
    }

    static Derivation blockCyclic(Datatype base, int[] sizes, int[] blocks, int[] grid, int rank) {
        String how = "blockCyclic(" + Arrays.toString(sizes) + ", " + Arrays.toString(blocks) + ", "
                + Arrays.toString(grid) + ", " + rank + ")";
        requireDimensions(how, sizes, blocks, grid);
        long items = 1;
        long ranks = 1;
        for (int i = sizes.length - 1; i >= 0; i--) {
            require(sizes[i] >= 1 && blocks[i] >= 1 && grid[i] >= 1, how + " is empty in dimension " + i);
            long round = (long) blocks[i] * grid[i];
            long before = rank / ranks % grid[i] * blocks[i];
            items = product(items, sizes[i] / round * blocks[i] + Math.clamp(sizes[i] % round - before, 0, blocks[i]));
            ranks = product(ranks, grid[i]);
        }
        require(rank >= 0 && rank < ranks && ranks <= Integer.MAX_VALUE, how + " names a rank outside its grid");
        int count = (int) ranks;
        return withinArray(base, how, items, sizes, (call, made) -> {
            int[] ways = new int[sizes.length];
            Arrays.fill(ways, call.mpi.constants.number("DISTRIBUTE_CYCLIC"));
            call.calls.typeCreateDarray(
                    count,
                    rank,
                    sizes.length,
                    call.scratch.ints(sizes),
                    call.scratch.ints(ways),
                    call.scratch.ints(blocks),
                    call.scratch.ints(grid),
                    call.mpi.constants.number("ORDER_C"),
                    call.type(base),
                    made);
        });
    }

    private static Derivation withinArray(Datatype base, String how, long items, int[] sizes, Constructor make) {
        long extent = Arrays.stream(sizes).asLongStream().reduce(base.extent(), Derivation::product);
        return of(base, how, items, 0, extent, sum(extent - base.extent(), base.span), true, make);
    }

    static Derivation resized(Datatype base, long extent) {
        String how = "resized(" + extent + ")";
        require(extent >= 1, how + " needs an extent of at least one byte");
        requireAligned(base, how, extent);
        return of(
                base,
                how,
                1,
                0,
                extent,
                base.span,
                true,
                (call, made) -> call.calls.typeCreateResized(call.type(base), 0, extent, made));
    }

    private static Derivation of(
            Datatype base,
            String how,
            long items,
            long lowerBound,
            long extent,
            long span,
            boolean ascending,
            Constructor make) {
        return new Derivation(
                base.name + "." + how,
                base.element(),
                base.alignment,
                product(items, base.size()),
                lowerBound,
                extent,
                span,
                ascending && base.isAscending(),
                make);
    }

    private static void requireDimensions(String how, int[] sizes, int[] second, int[] third) {
        require(
                sizes.length > 0 && second.length == sizes.length && third.length == sizes.length,
                how + " needs three numbers for each of at least one dimension");
    }

    private static void requireAligned(Datatype base, String how, long bytes) {
        if (bytes % base.alignment != 0) {
            throw new IllegalArgumentException(how + ": a " + base + " cannot begin at byte " + bytes);
        }
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalArgumentException(otherwise);
        }
    }

    private static long product(long a, long b) {
        require(b == 0 || a <= Long.MAX_VALUE / b, "the type would be larger than any memory");
        return a * b;
    }

    private static long sum(long a, long b) {
        require(a <= Long.MAX_VALUE - b, "the type would be larger than any memory");
        return a + b;
    }
}
