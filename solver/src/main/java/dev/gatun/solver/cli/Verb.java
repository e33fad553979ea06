package dev.gatun.solver.cli;

import dev.gatun.solver.base.files.FileNames;
import dev.gatun.solver.base.text.Durations;
import dev.gatun.solver.base.text.Failure;
import dev.gatun.solver.base.text.Invocation;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.launch.log.ExplainCommand;
import dev.gatun.solver.launch.standin.StandInCommand;
import dev.gatun.solver.launch.watch.AttachCommand;
import dev.gatun.solver.launch.watch.WatchCommand;
import dev.gatun.solver.rank.job.Help;
import dev.gatun.solver.rank.job.Subcommand;
import dev.gatun.solver.workload.fft.FftCommand;
import dev.gatun.solver.workload.himeno.HimenoWorkload;
import dev.gatun.solver.workload.hpcg.HpcgWorkload;
import dev.gatun.solver.workload.lulesh.LuleshWorkload;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;
import picocli.CommandLine;

/** The table of commands, in the order of the help. Each has the user's question, and an example in which @ is the program. */
enum Verb {
    WATCH("Why does my job hang, crash or crawl?", "@ watch -- srun -N2 ./app"),
    ATTACH("What is my running job doing?", "@ attach 1234"),
    EXPLAIN("What went wrong in this log or script?", "@ explain slurm-1234.out job.sh"),
    DOCTOR("Why does it not start, and what cures it?", "@ doctor -- srun -N2 ./app"),
    CHECK("Are these nodes sound?", "srun -N8 @ check"),
    COMPARE("What differs between two runs?", "@ compare old.json new.json"),
    SOLVE("Which transports does a GPU job get?", "srun -N2 @ solve --size 4096"),
    HPCG("How fast are sparse solvers here?", "srun -N2 @ hpcg --nx=104"),
    LULESH("How fast is hydrodynamics here?", "srun -n8 @ lulesh -s 60"),
    HIMENO("How fast is a stencil here?", "srun -N2 @ himeno L"),
    FFT("Does my container slow the CPU?", "srun -c8 @ fft"),
    HELP("What are a command's options?", "@ help watch"),
    MANUAL("", ""),
    STAND_IN("", "");

    final String question;
    final String example;

    Verb(String question, String example) {
        this.question = question;
        this.example = example;
    }

    /** Those that are for users. */
    static List<Verb> listed() {
        return Stream.of(values()).filter(verb -> !verb.question.isEmpty()).toList();
    }

    static Optional<Verb> named(String word) {
        for (Verb verb : values()) {
            if (verb.word().equals(word)) {
                return Optional.of(verb);
            }
        }
        return Optional.empty();
    }

    String word() {
        return Text.name(this);
    }

    /** Only the one that is named is made: reading a command's annotations takes time. */
    private Subcommand create() {
        return switch (this) {
            case WATCH -> new WatchCommand();
            case ATTACH -> new AttachCommand();
            case EXPLAIN -> new ExplainCommand();
            case DOCTOR -> new DoctorCommand();
            case CHECK -> new CheckCommand();
            case COMPARE -> new CompareCommand();
            case SOLVE -> new SolveCommand();
            case HPCG -> new HpcgWorkload();
            case LULESH -> new LuleshWorkload();
            case HIMENO -> new HimenoWorkload();
            case FFT -> new FftCommand();
            case HELP -> new HelpCommand();
            case MANUAL -> new ManualCommand();
            case STAND_IN -> new StandInCommand();
        };
    }

    CommandLine parser() {
        Subcommand command = create();
        Help help = command.help();
        CommandLine line = new CommandLine(command)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                // What follows is a launch line, even if the user left out the --.
                .setStopAtPositional(this == DOCTOR || this == WATCH)
                .registerConverter(Path.class, FileNames::parse)
                .registerConverter(Duration.class, Durations::parse);
        line.getCommandSpec()
                .name(word())
                .mixinStandardHelpOptions(true)
                .usageMessage()
                .abbreviateSynopsis(true)
                .header(help.header())
                .description(lines(help.description()))
                .footer(lines(help.footer()))
                .footerHeading("%n");
        return line;
    }

    private static String[] lines(String text) {
        return text.lines().toArray(String[]::new);
    }

    /** Whether a word that stands where a command or the input file may could have been meant for a command. */
    static boolean mayBeMeant(String word) {
        return word.matches("[A-Za-z][A-Za-z-]*");
    }

    static boolean isMistyped(String word) {
        return mayBeMeant(word) && !new File(word).exists();
    }

    static Failure unknown(String word) {
        return Failure.badInput("there is no command or file " + Text.quoted(word) + suggestion(word));
    }

    /** To end a message about a word that is no command. */
    static String suggestion(String word) {
        String typed = word.toLowerCase(Locale.ROOT);
        DamerauLevenshteinDistance distance = new DamerauLevenshteinDistance(typed.length() > 4 ? 2 : 1);
        List<String> near = listed().stream()
                .map(Verb::word)
                .filter(name -> distance.apply(name, typed) >= 0 || (typed.length() > 1 && name.startsWith(typed)))
                .collect(Collectors.groupingBy(name -> distance.apply(name, typed), TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .findFirst()
                .orElse(List.of());
        return near.isEmpty()
                ? "; " + Invocation.COMMAND + " --help lists the commands"
                : "; did you mean " + String.join(" or ", near) + "?";
    }
}
