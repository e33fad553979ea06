package dev.gatun.solver.workload.multigrid;

/** Shares of the two scalar products that CG needs of a cycle's result z: with its right-hand side, and with -A z. */
record Products(ReproducibleSum withRhs, ReproducibleSum withInflow) {
    Products() {
        this(new ReproducibleSum(), new ReproducibleSum());
    }

    /** From two SumOfAll. */
    static Products ofDevice(long[] sums) {
        return new Products(
                ReproducibleSum.ofDevice(sums, 0), ReproducibleSum.ofDevice(sums, ReproducibleSum.DEVICE_LONGS));
    }

    void add(Products other) {
        withRhs.add(other.withRhs);
        withInflow.add(other.withInflow);
    }
}
