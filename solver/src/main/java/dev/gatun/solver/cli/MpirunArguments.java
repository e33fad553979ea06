package dev.gatun.solver.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Undoes what Open MPI 4's mpirun does to the arguments of a program named java. It takes the first that contains "cp",
 * as "cpu" does, for the class path option, and puts its directory and its own jars around the next.
 */
final class MpirunArguments {
    private static final Pattern REWRITTEN = Pattern.compile("/[^:]*:(.*?)(:[^:]*/(mpi|shmem)\\.jar)*");

    private MpirunArguments() {}

    static List<String> restore(String jar, List<String> args) {
        List<String> restored = new ArrayList<>(args);
        for (int i = 0; i < args.size(); i++) {
            String before = i == 0 ? jar : args.get(i - 1);
            if (before.contains("cp") || before.contains("classpath")) {
                Matcher rewritten = REWRITTEN.matcher(args.get(i));
                if (rewritten.matches()) {
                    restored.set(i, rewritten.group(1));
                    // Where there was no next argument.
                    restored.remove("(null)");
                }
                break;
            }
        }
        return restored;
    }
}
