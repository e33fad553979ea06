package dev.gatun.solver.base.text;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.stream.Collectors;
import picocli.CommandLine.Help.Ansi.Style;

/**
 * Where the program speaks: results on standard output, the rest on standard error.
 *
 * @param speaks whether this process does: in a job, only rank 0
 */
public record Console(boolean speaks) {
    public void result(String text) {
        if (speaks) {
            try {
                // System.out would keep a full disk or a closed pipe to itself.
                new FileOutputStream(FileDescriptor.out).write((text + "\n").getBytes(System.out.charset()));
            } catch (IOException e) {
                throw new Failure(ExitCode.FAILED, "cannot write to standard output: " + Failure.reason(e));
            }
        }
    }

    public void log(String text) {
        if (speaks) {
            System.err.println(text.lines().map(Text::printable).collect(Collectors.joining("\n")));
        }
    }

    public void result(Printable lines) {
        String text = speaks ? lines.on(Terminal.ofOutput()) : "";
        if (!text.isEmpty()) {
            result(text);
        }
    }

    public void log(Printable lines) {
        String text = speaks ? lines.on(Terminal.ofErrors()) : "";
        if (!text.isEmpty()) {
            System.err.println(text);
        }
    }

    public void warn(String text) {
        complain("gatun: warning:", Style.fg_yellow, text);
    }

    public void error(String text) {
        complain("gatun: error:", Style.fg_red, text);
    }

    private void complain(String label, Style colour, String text) {
        log(terminal -> terminal.paint(label, Style.bold, colour)
                + (label + " " + text)
                        .lines()
                        .map(Text::printable)
                        .map(line -> line.startsWith(" ") ? line : terminal.wrap(line, 0))
                        .collect(Collectors.joining("\n"))
                        .substring(label.length()));
    }
}
