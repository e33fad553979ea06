package dev.gatun.solver.report;

import dev.gatun.solver.Text;
import dev.gatun.solver.problem.Problem;

/** The few lines that end a solve. */
public final class Summary {
    private Summary() {}

    public static String of(Report report) {
        Problem problem = report.problem().orElseThrow();
        Report.Result result = report.result().orElseThrow();
        Report.Device device = report.device().orElseThrow();
        Report.Timing timing = report.timing().orElseThrow();
        return String.join(
                "\n",
                "problem      " + problem.size() + " x " + problem.size() + ", corner " + Text.exact(problem.corner())
                        + ", fill " + Text.exact(problem.fill()) + ", "
                        + Text.count(result.steps(), "step"),
                "device       " + device.kind() + " (" + Text.printable(device.name()) + "), " + device.sweep()
                        + " sweep, " + Text.count(device.depth(), "step") + " a pass",
                "ranks        " + report.ranks() + " x " + threads(device),
                "time         " + Text.duration(timing.solveSeconds()) + ": compute "
                        + Text.duration(timing.computeSeconds()) + ", halo " + Text.duration(timing.haloSeconds())
                        + " (" + report.halo().path() + ")",
                "speed        " + Text.figure(timing.glups()) + " GLUP/s",
                "fingerprint  " + result.fingerprint());
    }

    private static String threads(Report.Device device) {
        String least = device.minThreads() == device.maxThreads() ? "" : device.minThreads() + " to ";
        return least + Text.count(device.maxThreads(), "thread");
    }
}
