package dev.gatun.solver.report;

import dev.gatun.solver.problem.Problem;

/** The JSON report. Components become keys, in snake case, and docs/report.md lists them: rename none. */
public record Report(
        int schema,
        String version,
        int ranks,
        Problem problem,
        Device device,
        Result result,
        Timing timing,
        Halo halo,
        long peakResidentBytes) {
    public static final int SCHEMA = 1;

    /** What computed: rank 0's processor, and the least and most threads of any rank. */
    public record Device(String kind, String name, String sweep, int minThreads, int maxThreads, int depth) {}

    public record Result(long steps, String fingerprint) {}

    public record Timing(double solveSeconds, double computeSeconds, double haloSeconds, double glups) {}

    public record Halo(String path, long messageBytes, long exchanges) {}
}
