package dev.gatun.solver.workload.lulesh;

/** The numbers of glibc's rand(): each is the sum of the 3rd and the 31st before it. */
final class GlibcRandom {
    private static final int LONG_LAG = 31;
    private static final int SHORT_LAG = 3;
    private static final int DISCARDED = 310;

    private final int[] recent = new int[LONG_LAG];
    private int oldest = SHORT_LAG;

    /** As after srand(seed). */
    GlibcRandom(int seed) {
        recent[0] = Math.max(1, seed);
        for (int i = 1; i < LONG_LAG; i++) {
            recent[i] = (int) (16807L * recent[i - 1] % Integer.MAX_VALUE);
        }
        for (int i = 0; i < DISCARDED; i++) {
            var _ = below(1);
        }
    }

    /** rand() % bound. */
    int below(int bound) {
        int sum = recent[oldest] + recent[(oldest + LONG_LAG - SHORT_LAG) % LONG_LAG];
        recent[oldest] = sum;
        oldest = (oldest + 1) % LONG_LAG;
        return (sum >>> 1) % bound;
    }
}
