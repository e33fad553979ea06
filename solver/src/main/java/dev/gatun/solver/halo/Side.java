package dev.gatun.solver.halo;

import dev.gatun.mpi.Buffer;
import dev.gatun.mpi.Slice;
import dev.gatun.solver.problem.Block;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What a rank swaps with one neighbour. */
public record Side(int peer, Slice outgoing, Slice incoming) {
    /** The ranks above and below, where there are any. */
    public static List<Integer> neighbours(int rank, int ranks) {
        return Stream.of(rank - 1, rank + 1)
                .filter(peer -> peer >= 0 && peer < ranks)
                .toList();
    }

    /** The sides of each copy of a block. */
    public static List<List<Side>> of(Block block, List<? extends Buffer> copies, int rank) {
        return copies.stream().map(copy -> of(block, copy, rank)).toList();
    }

    /** The sides of one copy of a block: its edge rows go out, and its ghost rows come in. */
    private static List<Side> of(Block block, Buffer copy, int rank) {
        List<Side> sides = new ArrayList<>();
        if (!block.isAtTop()) {
            sides.add(new Side(rank - 1, band(block, copy, 0), band(block, copy, -block.depth())));
        }
        if (!block.isAtBottom()) {
            sides.add(new Side(
                    rank + 1, band(block, copy, block.rows() - block.depth()), band(block, copy, block.rows())));
        }
        return sides;
    }

    private static Slice band(Block block, Buffer copy, int firstRow) {
        return copy.slice(block.rowStart(firstRow), block.bytes(block.depth()));
    }
}
