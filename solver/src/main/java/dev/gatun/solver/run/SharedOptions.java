package dev.gatun.solver.run;

import dev.gatun.solver.diagnosis.Fault;
import java.util.Optional;
import java.util.Set;

/** The options of every command that joins a job. */
public record SharedOptions(
        DeviceChoice device,
        Optional<Integer> threads,
        HaloChoice halo,
        ReportTarget report,
        boolean strict,
        Set<Fault> ignored,
        Optional<Integer> expectRanks,
        Watchdog.Settings watchdog) {
    public static final SharedOptions DEFAULT = new SharedOptions(
            DeviceChoice.AUTO,
            Optional.empty(),
            HaloChoice.AUTO,
            new ReportTarget(Optional.empty()),
            false,
            Set.of(),
            Optional.empty(),
            Watchdog.Settings.DEFAULT);
}
