package dev.gatun.solver.cli;

import dev.gatun.mpi.Launch;
import dev.gatun.solver.base.text.ExitCode;
import dev.gatun.solver.base.text.Failure;
import dev.gatun.solver.base.text.Invocation;
import dev.gatun.solver.diagnosis.report.Version;
import dev.gatun.solver.rank.job.Help;
import dev.gatun.solver.rank.job.Job;
import dev.gatun.solver.rank.job.Subcommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.codegen.docgen.manpage.ManPageGenerator;

/** For the scripts that pack and install. */
final class ManualCommand implements Subcommand {
    @Parameters(paramLabel = "FOLDER")
    private Path folder = Path.of("");

    @Override
    public Help help() {
        return new Help("Writes the man pages, as AsciiDoc, and the completion script.");
    }

    @Override
    public ExitCode run(Launch launch) {
        return Job.runOnce(launch, _ -> {
            try {
                ManPageGenerator.generateManPage(
                        folder.toFile(),
                        null,
                        new boolean[0],
                        true,
                        withCommands(overview()).getCommandSpec());
                // With no command it solves.
                Files.writeString(
                        folder.resolve(Invocation.NAME + ".bash"),
                        AutoComplete.bash(Invocation.NAME, withCommands(Verb.SOLVE.parser())));
            } catch (IOException e) {
                throw new Failure(ExitCode.FAILED, "cannot write in " + folder + ": " + Failure.reason(e));
            }
            return ExitCode.DONE;
        });
    }

    private static CommandLine overview() {
        CommandSpec spec = CommandSpec.create().mixinStandardHelpOptions(true);
        spec.usageMessage()
                .header(HelpCommand.SUMMARY)
                .description("Gatun " + HelpCommand.SUMMARY
                        + ". Each command has a page of its own, such as gatun-watch(1).")
                .footerHeading("Examples")
                .footer(Verb.listed().stream()
                        .flatMap(
                                verb -> Stream.of(verb.question, "  " + verb.example.replace("@", Invocation.NAME), ""))
                        .toArray(String[]::new));
        return new CommandLine(spec);
    }

    private static CommandLine withCommands(CommandLine top) {
        String version = "Gatun " + Version.current();
        top.setCommandName(Invocation.NAME).getCommandSpec().version(version);
        for (Verb verb : Verb.listed()) {
            CommandLine line = verb.parser();
            line.getCommandSpec().version(version).usageMessage().footerHeading("Notes");
            top.addSubcommand(verb.word(), line);
        }
        return top;
    }
}
