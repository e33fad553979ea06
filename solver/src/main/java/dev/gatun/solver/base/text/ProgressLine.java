package dev.gatun.solver.base.text;

import java.io.PrintStream;
import java.util.function.BooleanSupplier;

/** Shows how far something long has come: a bar on a terminal, and in a log plain lines, ever more rarely. */
public final class ProgressLine implements AutoCloseable {
    private static final double BAR_AFTER_SECONDS = 1;
    private static final double BAR_EVERY_SECONDS = 0.2;
    private static final double FIRST_LINE_SECONDS = 5;
    private static final double LONGEST_SILENCE_SECONDS = 300;
    private static final int BAR_WIDTH = 20;
    private static final String CLEAR_LINE = "\r\033[K";

    private final PrintStream out;
    private final BooleanSupplier isTerminal;
    private double nextSeconds = BAR_AFTER_SECONDS;
    private boolean barShown;

    public ProgressLine(PrintStream out, BooleanSupplier isTerminal) {
        this.out = out;
        this.isTerminal = isTerminal;
    }

    public static ProgressLine onErrorStream() {
        return new ProgressLine(System.err, () -> Terminal.ofErrors().exists());
    }

    public boolean isDue(double seconds) {
        return seconds >= nextSeconds;
    }

    /** {@code place} stands for the bar in a log. */
    public void show(double seconds, double fraction, String place, String detail) {
        String status = (int) (100 * fraction) + "%, " + detail + ", "
                + Text.duration(Math.ceil(seconds / fraction - seconds)) + " left";
        if (isTerminal.getAsBoolean()) {
            int filled = (int) (BAR_WIDTH * fraction);
            out.print(CLEAR_LINE + "[" + "#".repeat(filled) + ".".repeat(BAR_WIDTH - filled) + "] " + status);
            out.flush();
            barShown = true;
            nextSeconds = seconds + BAR_EVERY_SECONDS;
        } else if (seconds < FIRST_LINE_SECONDS) {
            nextSeconds = FIRST_LINE_SECONDS;
        } else {
            out.println(place + ": " + status);
            nextSeconds = seconds + Math.min(seconds, LONGEST_SILENCE_SECONDS);
        }
    }

    @Override
    public void close() {
        if (barShown) {
            out.print(CLEAR_LINE);
            out.flush();
        }
    }
}
