package dev.gatun.solver.rank.job;

import static dev.gatun.solver.diagnosis.evidence.Severity.ERROR;

import dev.gatun.solver.base.text.ExitCode;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.faults.Faults;
import dev.gatun.solver.diagnosis.report.Finding;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;

/** The options that say which findings count. */
public final class FindingOptions {
    static final class FaultId implements ITypeConverter<String> {
        @Override
        public String convert(String id) {
            if (!Faults.ids().contains(id)) {
                throw new IllegalArgumentException(Text.quoted(id) + " is none of " + String.join(", ", Faults.ids()));
            }
            return id;
        }
    }

    @Option(
            names = "--strict",
            description = "End with exit code 3 on a warning too. A workload that has a warning is not started.")
    private boolean strict;

    @Option(
            names = "--ignore",
            paramLabel = "ID",
            split = ",",
            converter = FaultId.class,
            description = "Neither show nor count this finding. Repeatable.")
    private Set<String> ignored = new HashSet<>();

    public boolean strict() {
        return strict;
    }

    public Set<String> ignored() {
        return ignored;
    }

    public ExitCode exitCode(List<Finding> findings) {
        return findings.stream().anyMatch(finding -> finding.counts() && (strict || finding.severity() == ERROR))
                ? ExitCode.DEPLOYMENT_FAULT
                : ExitCode.DONE;
    }
}
