package dev.gatun.solver.base.text;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** How the user started this program, so that help and fixes give a command that can be typed. */
public final class Invocation {
    public static final String NAME = "gatun";

    /** As in "gatun" or "java -jar solver.jar". A script that starts the jar gives its own name in a property. */
    public static final String COMMAND = Shell.line(words());

    private Invocation() {}

    private static List<String> words() {
        String script = System.getProperty("gatun.command");
        String jar = System.getProperty("java.class.path", "");
        if (script != null) {
            return List.of(shortest(script));
        }
        return jar.endsWith(".jar") && !jar.contains(File.pathSeparator)
                ? List.of(shortest(java()), "-jar", jar)
                : List.of(NAME);
    }

    private static String java() {
        try {
            return new String(Files.readAllBytes(Path.of("/proc/self/cmdline")), System.out.charset())
                    .split("\0", 2)[0];
        } catch (IOException _) {
            return "java";
        }
    }

    /** The shell and srun give a whole path for a name that they found on the PATH. */
    private static String shortest(String program) {
        String name = new File(program).getName();
        return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                        .map(folder -> new File(folder, name))
                        .filter(File::canExecute)
                        .findFirst()
                        .filter(new File(program)::equals)
                        .isPresent()
                ? name
                : program;
    }
}
