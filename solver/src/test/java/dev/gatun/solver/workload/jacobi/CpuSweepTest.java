package dev.gatun.solver.workload.jacobi;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class CpuSweepTest {
    @Property(seed = "20261225", tries = 600, shrinking = ShrinkingMode.OFF)
    void tilesEqualTheScalarSweep(@ForAll long seed) {
        RandomCase example = new RandomCase(seed, 50, 4, 3);
        int tileColumns = 8 + example.random().nextInt(500);
        int threads = 1 + example.random().nextInt(4);

        example.check(block -> new CpuSweep(
                block, new CpuTiling(CpuTiling.Kind.TILES, block.depth(), tileColumns + 2 * block.depth()), threads));
    }

    @Property(seed = "20261229", tries = 200, shrinking = ShrinkingMode.OFF)
    void bandsEqualTheScalarSweep(@ForAll long seed) {
        RandomCase example = new RandomCase(seed, 12, 1, 1);
        int threads = 1 + example.random().nextInt(5);
        example.check(block ->
                new CpuSweep(block, new CpuTiling(CpuTiling.Kind.BANDS, block.depth(), block.columns() + 2), threads));
    }
}
