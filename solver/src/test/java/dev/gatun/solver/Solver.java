package dev.gatun.solver;

import dev.gatun.solver.report.Json;
import dev.gatun.solver.report.Report;
import dev.gatun.testing.Outcome;
import dev.gatun.testing.Project;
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
            (arg instanceof List<?> several ? several : List.of(arg)).forEach(word -> words.add(word.toString()));
        }
        return words;
    }

    /** The report of a run with {@code --report -}. */
    public static Report report(Outcome outcome) {
        return Json.read(outcome.out(), Report.class);
    }
}
