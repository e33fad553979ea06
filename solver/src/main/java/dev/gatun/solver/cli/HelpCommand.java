package dev.gatun.solver.cli;

import dev.gatun.mpi.Launch;
import dev.gatun.solver.base.text.ExitCode;
import dev.gatun.solver.base.text.Failure;
import dev.gatun.solver.base.text.Invocation;
import dev.gatun.solver.base.text.Printable;
import dev.gatun.solver.base.text.Terminal;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.rank.job.Help;
import dev.gatun.solver.rank.job.Job;
import dev.gatun.solver.rank.job.Subcommand;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Help.Ansi.Style;
import picocli.CommandLine.Model.UsageMessageSpec;
import picocli.CommandLine.Parameters;

/** The list of commands, and each one's help. */
final class HelpCommand implements Subcommand {
    static final String SUMMARY = "says why an MPI or GPU job dies, hangs or is slow, and runs benchmarks";

    private static final int WIDTH_OF_A_FILE = 80;

    /** picocli refuses a narrower one. */
    private static final int LEAST_WIDTH = 55;

    @Parameters(arity = "0..1", paramLabel = "COMMAND", description = "Such as watch.")
    private Optional<String> command = Optional.empty();

    @Override
    public Help help() {
        return new Help("Lists the commands, or gives one command's options and examples.");
    }

    @Override
    public ExitCode run(Launch launch) {
        return Job.runOnce(launch, console -> {
            console.result(command.map(word -> of(Verb.named(word)
                            .orElseThrow(() -> Failure.badInput(
                                    "there is no command " + Text.quoted(word) + Verb.suggestion(word)))))
                    .orElse(HelpCommand::overview));
            return ExitCode.DONE;
        });
    }

    private static int width(Terminal terminal) {
        return terminal.exists() ? terminal.width() : WIDTH_OF_A_FILE;
    }

    /** An example stands beside its question if there is room, and otherwise below. */
    static String overview(Terminal terminal) {
        int column = 2
                + Verb.listed().stream()
                        .mapToInt(verb -> verb.question.length())
                        .max()
                        .orElseThrow();
        boolean fits =
                Verb.listed().stream().allMatch(verb -> column + example(verb).length() <= width(terminal));
        List<String> lines = new ArrayList<>(List.of(terminal.wrap("Gatun " + SUMMARY + ".", 0), ""));
        for (Verb verb : Verb.listed()) {
            lines.add(verb.question
                    + (fits ? " ".repeat(column - verb.question.length()) : "\n    ")
                    + terminal.paint(example(verb), Style.fg_green));
        }
        lines.add("");
        lines.add(
                terminal.wrap("With no command, or with an input file alone, it runs solve: the Jacobi benchmark.", 0));
        return String.join("\n", lines);
    }

    private static String example(Verb verb) {
        return verb.example.replace("@", Text.printable(Invocation.COMMAND));
    }

    static Printable of(Verb verb) {
        return terminal -> {
            CommandLine line = verb.parser();
            UsageMessageSpec usage = line.getCommandSpec().usageMessage().width(Math.max(LEAST_WIDTH, width(terminal)));
            // picocli would take a % or an @| in the command for its own, and would break the examples' lines.
            line.getHelpSectionMap()
                    .put(
                            UsageMessageSpec.SECTION_KEY_SYNOPSIS_HEADING,
                            _ -> "Usage: " + Text.printable(Invocation.COMMAND) + " ");
            line.getHelpSectionMap()
                    .put(
                            UsageMessageSpec.SECTION_KEY_FOOTER,
                            _ -> Stream.of(usage.footer())
                                    .map(text -> footer(text, terminal))
                                    .collect(Collectors.joining("\n")));
            return line.getUsageMessage(terminal.hasColour() ? Ansi.ON : Ansi.OFF)
                    .stripTrailing();
        };
    }

    private static String footer(String text, Terminal terminal) {
        return text.startsWith(" ")
                ? terminal.paint(
                        text.replace(" " + Invocation.NAME + " ", " " + Text.printable(Invocation.COMMAND) + " "),
                        Style.fg_green)
                : new Terminal(width(terminal), false).wrap(text, 0);
    }
}
