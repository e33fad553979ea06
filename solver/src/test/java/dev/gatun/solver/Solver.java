package dev.gatun.solver;

import dev.gatun.solver.report.Finding;
import dev.gatun.solver.report.Json;
import dev.gatun.solver.report.Report;
import dev.gatun.testing.Outcome;
import dev.gatun.testing.Project;
import dev.gatun.ucx.Locality;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The built jar, started as users start it. */
public final class Solver {
    public static final String JAR =
            Project.ROOT.resolve("solver/target/solver.jar").toString();
    public static final String EXAMPLE =
            Project.ROOT.resolve("solver/examples/jacobian.in").toString();

    private Solver() {}

    /** The command line; an argument may be a list of them. */
    public static List<String> with(Object... args) {
        List<String> words = new ArrayList<>(List.of(Project.JAVA, "-jar", JAR));
        for (Object arg : args) {
            add(words, arg);
        }
        return words;
    }

    private static void add(List<String> words, Object arg) {
        if (arg instanceof List<?> several) {
            several.forEach(word -> add(words, word));
        } else {
            words.add(arg.toString());
        }
    }

    /** As {@link #with}, for a run so short that the optimising compiler would only slow it. */
    public static List<String> quick(Object... args) {
        List<String> words = with(args);
        words.add(1, "-XX:TieredStopAtLevel=1");
        return words;
    }

    /** A report recorded on a real GPU. */
    public static Path recorded(String name) {
        return Project.ROOT.resolve("solver/src/test/resources/reports/h100-" + name + ".json");
    }

    /** The ids of the errors and warnings. */
    public static List<String> problems(Report report) {
        return report.findings().stream()
                .filter(finding -> finding.severity() != Finding.Severity.NOTE)
                .map(finding -> finding.id())
                .distinct()
                .toList();
    }

    /** All ranks' lanes to peers in one place. */
    public static List<String> lanes(Report report, Locality locality) {
        return report.transports().stream()
                .flatMap(rank -> rank.links().stream())
                .filter(link -> link.locality() == locality)
                .flatMap(link -> link.lanes().stream())
                .toList();
    }

    /** The report of a run with {@code --report -}. */
    public static Report report(Outcome outcome) {
        return Json.read(outcome.out(), Report.class);
    }
}
