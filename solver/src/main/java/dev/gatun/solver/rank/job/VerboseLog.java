package dev.gatun.solver.rank.job;

import java.util.logging.ConsoleHandler;
import java.util.logging.Formatter;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** What --verbose prints: the lines that the library and the solver give to System.Logger. */
final class VerboseLog extends Formatter {
    /** The JDK would forget the settings of a logger that nothing holds. */
    private static final Logger GATUN = Logger.getLogger("dev.gatun");

    private final int rank;

    private VerboseLog(int rank) {
        this.rank = rank;
    }

    static void start(int rank) {
        ConsoleHandler handler = new ConsoleHandler();
        handler.setLevel(Level.FINE);
        handler.setFormatter(new VerboseLog(rank));
        GATUN.addHandler(handler);
        GATUN.setLevel(Level.FINE);
    }

    @Override
    public String format(LogRecord line) {
        String owner = line.getLoggerName();
        return "[rank " + rank + "] DEBUG " + owner.substring(owner.lastIndexOf('.') + 1) + " - " + formatMessage(line)
                + "\n";
    }
}
