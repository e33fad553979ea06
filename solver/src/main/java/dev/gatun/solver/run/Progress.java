package dev.gatun.solver.run;

import dev.gatun.solver.Text;
import java.io.PrintStream;
import java.util.function.BooleanSupplier;

/** Shows how far a long run has come: a bar on a terminal, and in a log plain lines, ever more rarely. */
final class Progress implements AutoCloseable {
    private static final double BAR_AFTER_SECONDS = 1;
    private static final double BAR_EVERY_SECONDS = 0.2;
    private static final double FIRST_LINE_SECONDS = 5;
    private static final double LONGEST_SILENCE_SECONDS = 300;
    private static final int BAR_WIDTH = 20;
    private static final String CLEAR_LINE = "\r\033[K";

    private final PrintStream out;
    private final BooleanSupplier isTerminal;
    private final long steps;
    private final double cells;
    private double nextSeconds = BAR_AFTER_SECONDS;
    private boolean barShown;
    private long firstStep;

    Progress(PrintStream out, BooleanSupplier isTerminal, long steps, double cells) {
        this.out = out;
        this.isTerminal = isTerminal;
        this.steps = steps;
        this.cells = cells;
    }

    static Progress onErrorStream(long steps, double cells) {
        return new Progress(System.err, dev.gatun.os.Libc::isErrorStreamTerminal, steps, cells);
    }

    /** For a resumed run, whose steps count on from here. */
    Progress from(long step) {
        firstStep = step;
        return this;
    }

    void update(long done, double seconds) {
        if (seconds < nextSeconds || done == steps) {
            return;
        }
        if (isTerminal.getAsBoolean()) {
            int filled = (int) ((double) BAR_WIDTH * done / steps);
            out.print(CLEAR_LINE + "[" + "#".repeat(filled) + ".".repeat(BAR_WIDTH - filled) + "] "
                    + status(done, seconds));
            out.flush();
            barShown = true;
            nextSeconds = seconds + BAR_EVERY_SECONDS;
        } else if (seconds < FIRST_LINE_SECONDS) {
            nextSeconds = FIRST_LINE_SECONDS;
        } else {
            out.println("step " + (firstStep + done) + " of " + (firstStep + steps) + ": " + status(done, seconds));
            nextSeconds = seconds + Math.min(seconds, LONGEST_SILENCE_SECONDS);
        }
    }

    private String status(long done, double seconds) {
        return (int) (100.0 * done / steps) + "%, " + Text.figure(cells * done / seconds / 1e9) + " GLUP/s, "
                + Text.duration(Math.ceil(seconds / done * (steps - done))) + " left";
    }

    @Override
    public void close() {
        if (barShown) {
            out.print(CLEAR_LINE);
            out.flush();
        }
    }
}
