package dev.gatun.solver.diagnosis;

import dev.gatun.solver.report.Finding;
import dev.gatun.solver.report.Observations;
import java.util.List;
import java.util.Set;

/** Applies every rule. */
public final class Diagnosis {
    private Diagnosis() {}

    /**
     * Whether {@code gpu-isolated} holds: it is needed sooner than the rest, since trying CUDA IPC would then abort.
     */
    public static boolean areGpusIsolated(Observations seen) {
        Case job = new Case(seen);
        GpuPathRules.apply(job);
        return job.findings(Set.of()).stream().anyMatch(finding -> finding.id().equals(Fault.GPU_ISOLATED.id()));
    }

    /** The findings, gravest first. */
    public static List<Finding> of(Observations seen, Set<Fault> ignored) {
        Case job = new Case(seen);
        LaunchRules.apply(job);
        GpuRules.apply(job);
        // A process on its own has no more faults to have, and should not wait for these to load.
        if (job.communicates()) {
            GpuPathRules.apply(job);
            NetworkRules.apply(job);
            NodeRules.apply(job);
            StackRules.apply(job);
            MeasurementRules.apply(job);
        }
        return job.findings(ignored);
    }
}
