package dev.gatun.solver.run;

import dev.gatun.solver.Text;
import java.util.stream.Collectors;

/**
 * Where the program speaks: results on standard output, the rest on standard error.
 *
 * @param speaks whether this process does: in a job, only rank 0
 */
public record Console(boolean speaks) {
    public void result(String text) {
        if (speaks) {
            System.out.println(text);
        }
    }

    public void log(String text) {
        if (speaks) {
            System.err.println(text.lines().map(Text::printable).collect(Collectors.joining("\n")));
        }
    }

    public void warn(String text) {
        log("gatun: warning: " + text);
    }

    public void error(String text) {
        log("gatun: error: " + text);
    }
}
