package dev.gatun.solver.diagnosis;

import dev.gatun.solver.report.Finding;
import dev.gatun.solver.report.Observations;
import java.util.List;
import java.util.Set;

/** Applies every rule. */
public final class Diagnosis {
    private Diagnosis() {}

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
