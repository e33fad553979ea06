package dev.gatun.solver.report;

import dev.gatun.solver.text.Text;
import dev.gatun.solver.text.Values;
import java.util.List;
import java.util.StringJoiner;

/** The few lines that end a run. */
public final class Summary {
    private static final double NOTICEABLE_SECONDS = 0.1;

    private Summary() {}

    /** {@code problem} and {@code ownLines} are the workload's words. */
    public static String of(Report report, String problem, List<String> ownLines) {
        Values result = report.result().orElseThrow();
        Report.Device device = report.device().orElseThrow();
        Report.Timing timing = report.timing().orElseThrow();
        String steps = result.text("steps").orElseThrow();
        StringJoiner lines = new StringJoiner("\n");
        lines.add(Folded.line(
                "problem",
                problem + ", " + Text.count(Long.parseLong(steps), "step")
                        + result.text("resumed_at")
                                .map(step -> ", resumed at " + step)
                                .orElse("")));
        lines.add(Folded.line(
                "device",
                device.kind() + " (" + device.name() + "), " + device.sweep() + " sweep, "
                        + Text.count(device.depth(), "step") + " a pass"));
        lines.add(Folded.line("ranks", report.ranks() + " x " + threads(device)));
        lines.add(Folded.line(
                "time",
                Text.duration(timing.solveSeconds()) + ": compute " + Text.duration(timing.computeSeconds()) + ", halo "
                        + Text.duration(timing.haloSeconds()) + " ("
                        + report.halo().path() + ")"
                        + timing.outputSeconds()
                                .filter(seconds -> seconds >= NOTICEABLE_SECONDS)
                                .map(seconds -> "; and " + Text.duration(seconds) + " writing")
                                .orElse("")));
        lines.add(Folded.line("speed", report.merit().orElseThrow().toString()));
        ownLines.forEach(lines::add);
        result.text("fingerprint").ifPresent(bits -> lines.add(Folded.line("fingerprint", bits)));
        String asked = report.problem()
                .orElseThrow()
                .text("steps")
                .map(last -> " of " + last)
                .orElse("");
        result.text("stopped")
                .ifPresent(why -> lines.add(Folded.line(
                        "stopped",
                        "at step " + steps + asked + " (" + why + ")"
                                + (why.equals("failed-write") ? "" : ", with a checkpoint: go on by --resume"))));
        return lines.toString();
    }

    private static String threads(Report.Device device) {
        String least = device.minThreads() == device.maxThreads() ? "" : device.minThreads() + " to ";
        return least + Text.count(device.maxThreads(), "thread");
    }
}
