package dev.gatun.solver.cli;

import dev.gatun.mpi.Launch;
import dev.gatun.solver.base.host.Host;
import dev.gatun.solver.base.text.ExitCode;
import dev.gatun.solver.base.text.Failure;
import dev.gatun.solver.base.text.Invocation;
import dev.gatun.solver.base.text.Printable;
import dev.gatun.solver.diagnosis.report.Version;
import dev.gatun.solver.launch.agent.Agent;
import dev.gatun.solver.launch.agent.Orders;
import dev.gatun.solver.rank.job.Job;
import dev.gatun.solver.rank.job.Subcommand;
import dev.gatun.solver.rank.job.Watchdog;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        var _ = Host.STARTED;
        Thread.setDefaultUncaughtExceptionHandler((_, failure) -> Job.explain("", failure));
        // An agent must be there before a short job ends, so it does without picocli.
        if (args.length == 2 && args[0].equals(Orders.COMMAND) && Orders.areIn(List.of(args))) {
            Agent.main(args[1]);
            return;
        }
        // Converters that no option needs, and that take long to load.
        System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
        Launch launch = Launch.current();
        List<String> typed = launch.launcher() == Launch.Launcher.OPEN_MPI
                ? MpirunArguments.restore(System.getProperty("java.class.path", ""), List.of(args))
                : List.of(args);
        System.exit(interpret(typed).apply(launch).number());
    }

    private static Function<Launch, ExitCode> interpret(List<String> args) {
        Optional<Verb> named = args.isEmpty() ? Optional.empty() : Verb.named(args.getFirst());
        Verb verb = named.orElse(Verb.SOLVE);
        CommandLine line = verb.parser();
        try {
            ParseResult parsed =
                    line.parseArgs(args.stream().skip(named.isPresent() ? 1 : 0).toArray(String[]::new));
            if (parsed.isUsageHelpRequested()) {
                boolean general = named.isEmpty() && (args.size() == 1 || Verb.isMistyped(args.getFirst()));
                return say(general ? HelpCommand::overview : HelpCommand.of(verb));
            }
            if (parsed.isVersionHelpRequested()) {
                return say(Printable.line("gatun " + Version.current() + " (Java " + Runtime.version() + ")"));
            }
            Subcommand command = line.getCommand();
            command.validate();
            return command::run;
        } catch (ParameterException e) {
            return refuse(
                    named.isEmpty() && Verb.isMistyped(args.getFirst())
                            ? Verb.unknown(args.getFirst())
                            : Failure.badInput(message(e, verb)));
        } catch (Failure failure) {
            return refuse(failure);
        }
    }

    private static String message(ParameterException e, Verb verb) {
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
                + (near.isEmpty()
                        ? " (see " + Invocation.COMMAND + " help " + verb.word() + ")"
                        : "; did you mean " + String.join(" or ", near) + "?");
    }

    /** It joins the job even so: the message is then printed once, and no rank is left waiting. */
    private static Function<Launch, ExitCode> refuse(Failure failure) {
        return launch -> Job.run(
                launch,
                Watchdog.Settings.DEFAULT,
                team -> team.agree(() -> {
                    throw failure;
                }));
    }

    private static Function<Launch, ExitCode> say(Printable text) {
        return launch -> Job.runOnce(launch, console -> {
            console.result(text);
            return ExitCode.DONE;
        });
    }
}
