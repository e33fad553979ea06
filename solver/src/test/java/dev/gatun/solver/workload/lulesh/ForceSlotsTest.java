package dev.gatun.solver.workload.lulesh;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.solver.rank.grid.Box;
import dev.gatun.solver.rank.grid.Decomposition;
import dev.gatun.solver.rank.grid.RankGrid;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ForceSlotsTest {
    /** Stores a bit for each corner as lulesh_forces stores a force, and reads them back as lulesh_nodes does. */
    @ParameterizedTest
    @CsvSource({"1, 1, 1, 1", "7, 1, 1, 1", "32, 1, 1, 1", "37, 1, 1, 1", "9, 2, 1, 3", "70, 3, 3, 2"})
    void eachNodeGetsEachOfItsForcesOnce(int edge, int planes, int rows, int columns) {
        var parts = new Decomposition(Mesh.elementField("energy", edge), new RankGrid(planes, rows, columns));
        for (int rank = 0; rank < parts.ranks().size(); rank++) {
            Mesh mesh = new Mesh(parts, rank);
            ForceSlots places = new ForceSlots(mesh, true);
            int[] oddSlots = mesh.elements.map(places::oddSlot);
            int[] forces = new int[Mesh.CORNERS * mesh.slots];
            for (int element = 0; element < oddSlots.length; element++) {
                boolean isHanded = element % 32 > 0 && oddSlots[element - 1] < 0;
                for (int even = 0; even < Mesh.CORNERS; even += 2) {
                    forces[even * mesh.slots + element] += (isHanded ? 3 : 1) << even;
                    if (oddSlots[element] >= 0) {
                        forces[(even + 1) * mesh.slots + oddSlots[element]] += 2 << even;
                    }
                }
            }

            int[] got = mesh.nodes.map((z, y, x) ->
                    overCorners(corner -> forces[places.atNodes(corner).at(z, y, x)]));
            Box own = mesh.elements;
            int[] wanted = mesh.nodes.map((z, y, x) -> overCorners(
                    corner -> own.contains(z - corner / 4, y - corner / 2 % 2, x - corner % 2) ? 1 << corner : 0));
            assertThat(Arrays.mismatch(got, wanted)).isEqualTo(-1);
            for (Mesh.Swap swap : mesh.forceSwaps(places)) {
                assertThat(Arrays.stream(swap.sent()).filter(at -> forces[at] != 1 << (at / mesh.slots)))
                        .isEmpty();
            }
        }
    }

    private static int overCorners(IntUnaryOperator force) {
        return IntStream.range(0, Mesh.CORNERS).map(force).sum();
    }
}
