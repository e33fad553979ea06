package dev.gatun.solver.launch;

import dev.gatun.solver.base.text.ExitCode;
import dev.gatun.solver.base.text.Failure;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Starts this jar again, on this Java. Both must be at the same path on every node. */
public final class OwnJava {
    /** Small and quick to start, with the limits as they are given, and no file left by a crash. */
    private static final List<String> OPTIONS = List.of(
            // So Java takes the serial collector. To name that would clash with one in the user's JAVA_TOOL_OPTIONS.
            "-XX:ActiveProcessorCount=1",
            "-XX:TieredStopAtLevel=1",
            "-XX:CompressedClassSpaceSize=64m",
            "-XX:-UsePerfData",
            "-XX:ErrorFile=/dev/null",
            "-XX:-CreateCoredumpOnCrash");

    private OwnJava() {}

    public static Path home() {
        return Path.of(System.getProperty("java.home", ""));
    }

    /** By the class path: a class from the archive of a bundle that has been moved does not know its source. */
    public static Path jar() {
        try {
            return Path.of(System.getProperty("java.class.path", "").split(File.pathSeparator, 2)[0])
                    .toRealPath();
        } catch (IOException e) {
            throw new Failure(ExitCode.FAILED, "cannot find this jar, to start it on the nodes: " + e.getMessage());
        }
    }

    /** Up to the jar. It takes this process's archive of classes too, or lists its classes for one. A node that lacks the archive starts more slowly, and says nothing. */
    public static List<String> command(String... moreOptions) {
        Stream<String> archive = Stream.of(
                        ProcessHandle.current().info().arguments().orElse(new String[0]))
                .takeWhile(word -> word.startsWith("-X"))
                .filter(word -> word.matches("-XX:(SharedArchiveFile|AOTCache|DumpLoadedClassList)=/.*"))
                .flatMap(word -> Stream.of(word, "-Xlog:cds*=off,aot*=off"));
        return Stream.of(
                        Stream.of(home().resolve("bin/java").toString()),
                        Stream.of(moreOptions),
                        OPTIONS.stream(),
                        archive,
                        Stream.of("-jar", jar().toString()))
                .flatMap(words -> words)
                .toList();
    }
}
