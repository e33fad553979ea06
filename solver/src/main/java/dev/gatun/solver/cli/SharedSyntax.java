package dev.gatun.solver.cli;

import static dev.gatun.solver.cli.Syntax.value;

import dev.gatun.solver.Failure;
import dev.gatun.solver.Text;
import dev.gatun.solver.diagnosis.Fault;
import dev.gatun.solver.run.DeviceChoice;
import dev.gatun.solver.run.HaloChoice;
import dev.gatun.solver.run.ReportTarget;
import dev.gatun.solver.run.SharedOptions;
import dev.gatun.solver.run.Watchdog;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.ParseResult;

/** The options that commands share. */
final class SharedSyntax {
    private static final int MAX_THREADS = 4096;

    private SharedSyntax() {}

    /** Those that need no job. */
    static Syntax addCommonTo(Syntax syntax) {
        return syntax.option(
                        "--threads",
                        "T",
                        Integer.class,
                        "CPU threads a rank. Default: its share of the cores that it is bound to.")
                .option("--report", "FILE", Path.class, "Write a JSON report; - is standard output.");
    }

    static Optional<Integer> threads(ParseResult arguments) {
        return count(arguments, "--threads", 1, MAX_THREADS);
    }

    static Syntax addTo(Syntax syntax) {
        return addCommonTo(syntax)
                .option(
                        "--device",
                        "DEVICE",
                        DeviceChoice.class,
                        "auto (the default), cpu, or gpu, which fails rather than fall back.")
                .option(
                        "--halo",
                        "PATH",
                        HaloChoice.class,
                        "auto (the default: the fastest safe one), staged, device or ucx.")
                .flag("--strict", "End with exit code 3 on any warning or error, before solving.")
                .repeatable("--ignore", "ID", String.class, "Neither show nor count this finding.")
                .option("--expect-ranks", "N", Integer.class, "Refuse to run in a world of another size.")
                .option(
                        "--watchdog",
                        "SECONDS",
                        Integer.class,
                        "Report an MPI call that blocks this long. Default: " + Watchdog.Settings.DEFAULT.seconds()
                                + "; 0 is never.")
                .flag("--abort-on-hang", "Let the watchdog end even a solve that is under way.");
    }

    static SharedOptions read(ParseResult arguments) {
        return new SharedOptions(
                value(arguments, "--device", DeviceChoice.class).orElse(DeviceChoice.AUTO),
                threads(arguments),
                value(arguments, "--halo", HaloChoice.class).orElse(HaloChoice.AUTO),
                new ReportTarget(value(arguments, "--report", Path.class)),
                arguments.matchedOptionValue("--strict", false),
                ignored(arguments.matchedOptionValue("--ignore", List.of())),
                count(arguments, "--expect-ranks", 1, Integer.MAX_VALUE),
                new Watchdog.Settings(
                        count(arguments, "--watchdog", 0, Integer.MAX_VALUE)
                                .orElse(Watchdog.Settings.DEFAULT.seconds()),
                        arguments.matchedOptionValue("--abort-on-hang", false)));
    }

    private static Optional<Integer> count(ParseResult arguments, String option, int least, int most) {
        Optional<Integer> count = value(arguments, option, Integer.class);
        if (count.isPresent() && (count.get() < least || count.get() > most)) {
            throw Failure.badInput(option + ": " + count.get() + " must be from " + least + " to " + most);
        }
        return count;
    }

    private static Set<Fault> ignored(List<String> lists) {
        Set<Fault> ignored = EnumSet.noneOf(Fault.class);
        for (String list : lists) {
            for (String id : list.split(",", -1)) {
                ignored.add(Arrays.stream(Fault.values())
                        .filter(fault -> fault.id().equals(id))
                        .findFirst()
                        .orElseThrow(() -> Failure.badInput("--ignore: " + Text.quoted(id) + " is none of "
                                + String.join(
                                        ", ",
                                        Arrays.stream(Fault.values())
                                                .map(Fault::id)
                                                .toList()))));
            }
        }
        return ignored;
    }
}
