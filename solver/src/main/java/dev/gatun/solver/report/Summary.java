package dev.gatun.solver.report;

import dev.gatun.solver.Text;
import dev.gatun.solver.problem.Problem;

/** The few lines that end a run. */
public final class Summary {
    private static final int ENOUGH_FOR_THREADS = 1 << 16;

    private Summary() {}

    public static String of(Report report) {
        Problem problem = report.problem().orElseThrow();
        Report.Result result = report.result().orElseThrow();
        Report.Device device = report.device().orElseThrow();
        Report.Timing timing = report.timing().orElseThrow();
        return String.join(
                "\n",
                "problem      " + problem.after(result.steps()),
                "device       " + device.kind() + " (" + Text.printable(device.name()) + "), " + device.sweep()
                        + " sweep, " + Text.count(device.depth(), "step") + " a pass",
                "ranks        " + report.ranks() + " x " + threads(device),
                "time         " + Text.duration(timing.solveSeconds()) + ": compute "
                        + Text.duration(timing.computeSeconds()) + ", halo " + Text.duration(timing.haloSeconds())
                        + " (" + report.halo().path() + ")",
                "speed        " + Text.figure(timing.glups()) + " GLUP/s",
                "fingerprint  " + result.fingerprint());
    }

    public static String ofFft(Report report) {
        Report.Fft fft = report.fft().orElseThrow();
        return String.join(
                "\n",
                Folded.line(
                        "fft",
                        Text.count(fft.size(), "sample") + ", on cores "
                                + report.facts().getFirst().node().cpus()),
                Folded.line("serial", Text.duration(fft.serialSeconds())),
                Folded.line(
                        "threaded",
                        Text.duration(fft.threadedSeconds()) + " with " + Text.count(fft.threads(), "thread")
                                + ", a speed-up of " + Text.figure(fft.serialSeconds() / fft.threadedSeconds())
                                + (fft.size() < ENOUGH_FOR_THREADS && fft.threads() > 1
                                        ? " (too few samples to show it: try N = 4194304)"
                                        : "")),
                Folded.line("error", Text.brief(fft.error()) + " of the main peak"));
    }

    private static String threads(Report.Device device) {
        String least = device.minThreads() == device.maxThreads() ? "" : device.minThreads() + " to ";
        return least + Text.count(device.maxThreads(), "thread");
    }
}
