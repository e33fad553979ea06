package dev.gatun.solver.launch;

import dev.gatun.solver.base.files.FileNames;
import dev.gatun.solver.base.host.Commands;
import dev.gatun.solver.base.text.Failure;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.platform.Platform;
import dev.gatun.solver.diagnosis.platform.Platforms;
import dev.gatun.solver.launch.line.ImageCommand;
import dev.gatun.solver.launch.line.LaunchLine;
import dev.gatun.solver.launch.line.LineParser;
import dev.gatun.solver.launch.line.Role;
import dev.gatun.solver.launch.line.Stage;
import dev.gatun.solver.rank.probe.ProgramFile;
import dev.gatun.solver.rank.probe.Secrets;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The user's launch line, as {@code doctor} and {@code watch} take it. */
public final class LineOptions {
    @Option(
            names = "--program",
            paramLabel = "WORD",
            description =
                    "The word of the launch line that is your program. Give it if Gatun cannot tell. doctor then runs the words before it in its trials.")
    private Optional<String> program = Optional.empty();

    @Parameters(paramLabel = "-- LAUNCH LINE", hideParamSyntax = true, description = "As you would type it.")
    private List<String> words = new ArrayList<>();

    /** An image is slow to inspect, and each trial's line is read anew. */
    private final Map<List<String>, String> inspected = new HashMap<>();

    public boolean isGiven() {
        return !words.isEmpty() || program.isPresent();
    }

    /** Whether the user has said what may be run. */
    public boolean namesProgram() {
        return program.isPresent();
    }

    /** Refuses an output that would replace a file which the line names, such as the program's input. */
    public void requireDistinctFrom(List<Path> outputs) {
        List<Path> named = words.stream()
                .map(word -> new File(word.substring(word.indexOf('=') + 1)))
                .filter(file -> !outputs.isEmpty() && file.isFile())
                .map(File::toPath)
                .toList();
        for (Path output : outputs) {
            if (!FileNames.areDistinct(output, named)) {
                throw Failure.badInput(output + " is a file of the launch line, and would be written over");
            }
        }
    }

    public Optional<String> program() {
        return program;
    }

    /** For a line that is run word for word, and so need not be understood. */
    public List<String> asTyped() {
        if (words.isEmpty()) {
            throw Failure.badInput("the launch line names no program");
        }
        if (words.getFirst().matches("\\p{ASCII}*")) {
            requireCommand();
        }
        return words;
    }

    /** As far as it can be read, with nobody to ask. */
    public Optional<LaunchLine> guess() {
        Function<String, Role> roles = word -> word.matches("\\p{ASCII}*") ? Roles.of(word) : Role.NONE;
        return LineParser.guess(words, roles).map(line -> line.map(segment -> ImageCommand.unread(segment, roles)));
    }

    private void requireCommand() {
        if (ProgramFile.find(words.getFirst()).isEmpty()) {
            String start = words.getFirst().replaceFirst("(?s)([= ]).*", "$1" + Secrets.HIDDEN);
            throw Failure.badInput(Text.quoted(start) + ": no such command"
                    + (start.contains("=")
                            ? "; put env before a variable"
                            : start.contains(" ") ? "; give the line unquoted" : "; is its module loaded?"));
        }
    }

    /** For a line that is run with changes, and so must get through Java whole. */
    private void requireRunnable() {
        for (int at = 0; at < words.size(); at++) {
            FileNames.requireSpellable(words.get(at), "word " + (at + 1) + " of the launch line");
        }
        if (!words.isEmpty()) {
            requireCommand();
        }
        for (String word : words) {
            if (word.matches(".*/dev/fd/([3-9]|\\d\\d+)")) {
                throw Failure.badInput(word.substring(word.lastIndexOf("/dev/fd/"))
                        + ": Java cannot pass an open descriptor on, as <(...) makes; use a file");
            }
        }
    }

    /** For trials of the program itself. What cannot be taken apart is run whole. */
    public LaunchLine parseToRun() {
        requireRunnable();
        try {
            return withImage(LineParser.parse(asTyped(), program, Roles::of)).asTyped();
        } catch (Failure _) {
            return guess().orElseGet(() -> LaunchLine.of(words));
        }
    }

    /** With the program that its image would run, unless the user has named that. */
    public LaunchLine withImage(LaunchLine line) {
        return program.isPresent() ? line : line.map(segment -> ImageCommand.opened(segment, this::printed, Roles::of));
    }

    private String printed(List<String> command) {
        return inspected.computeIfAbsent(
                command, _ -> String.join("\n", Commands.outputIfAny(command, Map.of(), Duration.ofSeconds(60))));
    }

    /** For trials with our ranks in the program's place. */
    public LaunchLine parse() {
        requireRunnable();
        LaunchLine line = withImage(LineParser.parse(words, program, Roles::of));
        line.allStages().forEach(this::refuseHiddenProgram);
        if (line.stages().isEmpty()
                && line.program().offset().isEmpty()
                && line.program().workers().isEmpty()
                && Roles.of(line.program().name()) != Role.MPI_PROGRAM) {
            throw Failure.badInput(
                    "found no launcher before " + Text.quoted(line.program().name())
                            + ": give the line that starts the ranks, as in -- srun ./program; explain reads a whole script");
        }
        return line;
    }

    private void refuseHiddenProgram(Stage stage) {
        boolean byOption = stage.optionsByName().keySet().stream()
                .anyMatch(name -> stage.has(Platform.Hazard.HIDES_PROGRAM, name));
        boolean byVariable = System.getenv().keySet().stream()
                .filter(name -> Platforms.has(Platform.Hazard.HIDES_PROGRAM, name))
                .anyMatch(name -> stage.platforms().stream()
                        .anyMatch(platform -> platform.has(Platform.Hazard.HIDES_PROGRAM, name)));
        if (byOption || byVariable) {
            throw Failure.badInput(
                    "the launcher is to read its programs from a file, or to copy the program: name each on the line, as it is on the nodes, or give --run");
        }
    }
}
