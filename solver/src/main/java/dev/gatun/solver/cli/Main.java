package dev.gatun.solver.cli;

import dev.gatun.mpi.Launch;
import dev.gatun.solver.files.FileNames;
import dev.gatun.solver.host.Host;
import dev.gatun.solver.job.Job;
import dev.gatun.solver.job.Subcommand;
import dev.gatun.solver.job.Watchdog;
import dev.gatun.solver.launch.logs.ExplainCommand;
import dev.gatun.solver.launch.standin.StandInCommand;
import dev.gatun.solver.launch.watch.WatchCommand;
import dev.gatun.solver.report.Version;
import dev.gatun.solver.text.Durations;
import dev.gatun.solver.text.ExitCode;
import dev.gatun.solver.text.Failure;
import dev.gatun.solver.workload.fft.FftCommand;
import dev.gatun.solver.workload.himeno.HimenoWorkload;
import dev.gatun.solver.workload.hpcg.HpcgWorkload;
import dev.gatun.solver.workload.lulesh.LuleshWorkload;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point. */
public final class Main {
    private static final String PROGRAM = "java -jar solver.jar";
    private static final String DEFAULT = "solve";

    /** Only the one that is named is made: reading a command's annotations takes time. */
    private static final Map<String, Supplier<Subcommand>> COMMANDS = Map.of(
            DEFAULT,
            SolveCommand::new,
            "himeno",
            HimenoWorkload::new,
            "hpcg",
            HpcgWorkload::new,
            "lulesh",
            LuleshWorkload::new,
            "fft",
            FftCommand::new,
            "doctor",
            DoctorCommand::new,
            "watch",
            WatchCommand::new,
            "explain",
            ExplainCommand::new,
            "stand-in",
            StandInCommand::new,
            "compare",
            CompareCommand::new);

    private Main() {}

    public static void main(String[] args) {
        var _ = Host.STARTED;
        Thread.setDefaultUncaughtExceptionHandler((_, failure) -> Job.explain("", failure));
        // Converters that no option needs, and that take long to load.
        System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
        Launch launch = Launch.current();
        List<String> typed = launch.launcher() == Launch.Launcher.OPEN_MPI
                ? MpirunArguments.restore(System.getProperty("java.class.path", ""), List.of(args))
                : List.of(args);
        System.exit(interpret(typed).run(launch).number());
    }

    private static Subcommand interpret(List<String> args) {
        boolean named = !args.isEmpty() && COMMANDS.containsKey(args.getFirst());
        CommandLine line = commandLine(named ? args.getFirst() : DEFAULT);
        try {
            ParseResult parsed =
                    line.parseArgs(args.stream().skip(named ? 1 : 0).toArray(String[]::new));
            if (parsed.isUsageHelpRequested()) {
                return say(help(line, named ? args.getFirst() : DEFAULT));
            }
            if (parsed.isVersionHelpRequested()) {
                return say("gatun " + Version.current() + " (Java " + Runtime.version() + ")");
            }
            Subcommand command = line.getCommand();
            command.validate();
            return command;
        } catch (ParameterException e) {
            return refuse(Failure.badInput(message(e)));
        } catch (Failure failure) {
            return refuse(failure);
        }
    }

    private static CommandLine commandLine(String name) {
        CommandLine line = new CommandLine(
                        Objects.requireNonNull(COMMANDS.get(name)).get())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                // What follows is a launch line, even if the user left out the --.
                .setStopAtPositional(name.equals("doctor") || name.equals("watch"))
                .registerConverter(Path.class, FileNames::parse)
                .registerConverter(Duration.class, Durations::parse);
        line.getCommandSpec()
                .name(name)
                .mixinStandardHelpOptions(true)
                .usageMessage()
                .abbreviateSynopsis(true)
                .footerHeading("%n");
        return line;
    }

    private static String help(CommandLine line, String name) {
        if (name.equals(DEFAULT)) {
            line.setCommandName(PROGRAM)
                    .getCommandSpec()
                    .usageMessage()
                    .commandListHeading("%nOther commands, each with its own --help:%n");
            COMMANDS.keySet().stream()
                    .filter(other -> !other.equals(DEFAULT))
                    .sorted()
                    .forEach(other -> line.addSubcommand(other, commandLine(other)));
        } else {
            line.setCommandName(PROGRAM + " " + name);
        }
        return line.getUsageMessage().stripTrailing();
    }

    private static String message(ParameterException e) {
        if (e.getCause() instanceof Failure refusal) {
            return refusal.getMessage();
        }
        if (e.getCause() instanceof IllegalArgumentException refusal && e.getArgSpec() != null) {
            return (e.getArgSpec() instanceof OptionSpec option
                            ? option.longestName()
                            : e.getArgSpec().paramLabel()) + ": " + refusal.getMessage();
        }
        List<String> near = e instanceof UnmatchedArgumentException unmatched ? unmatched.getSuggestions() : List.of();
        return String.valueOf(e.getMessage()).replaceFirst("^Error: ", "")
                + (near.isEmpty() ? " (see --help)" : "; did you mean " + String.join(" or ", near) + "?");
    }

    /** It joins the job even so: the message is then printed once, and no rank is left waiting. */
    private static Subcommand refuse(Failure failure) {
        return launch -> Job.run(
                launch,
                Watchdog.Settings.DEFAULT,
                team -> team.agree(() -> {
                    throw failure;
                }));
    }

    private static Subcommand say(String text) {
        return launch -> Job.runOnce(launch, console -> {
            console.result(text);
            return ExitCode.DONE;
        });
    }
}
