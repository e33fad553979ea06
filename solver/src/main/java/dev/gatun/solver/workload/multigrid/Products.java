package dev.gatun.solver.workload.multigrid;

import java.util.List;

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

    static Products sum(List<Products> shares) {
        var all = new Products();
        for (Products share : shares) {
            all.withRhs.add(share.withRhs);
            all.withInflow.add(share.withInflow);
        }
        return all;
    }
}
