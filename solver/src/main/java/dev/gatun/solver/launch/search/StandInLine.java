package dev.gatun.solver.launch.search;

import dev.gatun.mpi.Launch;
import dev.gatun.solver.base.text.ExitCode;
import dev.gatun.solver.base.text.Failure;
import dev.gatun.solver.diagnosis.fix.Want;
import dev.gatun.solver.diagnosis.platform.OpenMpi;
import dev.gatun.solver.launch.Inherited;
import dev.gatun.solver.launch.OwnJava;
import dev.gatun.solver.launch.line.LaunchLine;
import dev.gatun.solver.launch.line.OutputFiles;
import dev.gatun.solver.launch.line.Program;
import dev.gatun.solver.launch.line.Stage;
import dev.gatun.solver.rank.probe.SettingsProbe;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Puts this Java and this jar in the program's place. Both must be at the same path on every node. */
final class StandInLine {

    private final List<String> paths;
    private final boolean permitted;

    /** {@code permitted} is whether the user has said that all before the program may be run, an image's own command too. */
    StandInLine(boolean permitted) {
        this.permitted = permitted;
        Path home = OwnJava.home();
        Set<String> needed =
                new LinkedHashSet<>(List.of(home.toString(), OwnJava.jar().toString()));
        try (Stream<Path> files = Files.walk(home)) {
            // Debian's Java links to its settings in /etc, and conda-forge's to libraries beside it.
            for (Path link :
                    files.filter(Files::isSymbolicLink).filter(Files::exists).toList()) {
                Path target = link.resolveSibling(Files.readSymbolicLink(link)).normalize();
                if (!link.startsWith(home.resolve("legal"))
                        && !target.startsWith(home)
                        && target.toString().matches(".*\\.(cfg|security|so[.\\d]*)")) {
                    needed.add(target.toString());
                }
            }
        } catch (IOException e) {
            throw new Failure(
                    ExitCode.FAILED,
                    "cannot find this Java and this jar, to start them on the nodes: " + Failure.reason(e));
        }
        paths = List.copyOf(needed);
    }

    LaunchLine prepared(Plan plan, List<String> arguments) {
        LaunchLine line = OutputFiles.without(plan.line()).binding(paths, plan.environment());
        return line.mapStages(stage -> permitted ? stage : stage.direct())
                .mapStages(stage -> stage.setting(Want.INPUT.ask()))
                .map(segment -> segment.replacing(command(plan, segment, arguments)));
    }

    private static List<String> command(Plan plan, LaunchLine.Segment segment, List<String> arguments) {
        LaunchLine line = plan.line();
        List<String> words = new ArrayList<>();
        // Open MPI 4 rewrites the arguments of a program named java.
        if (line.launcher().map(Stage::platforms).orElse(List.of()).stream().anyMatch(OpenMpi.class::isInstance)) {
            words.add("env");
        }
        UnaryOperator<String> inside = path -> line.runtime(plan.environment())
                .map(runtime -> runtime.inside(path))
                .orElse(path);
        // Unlike -Xmx, this yields to any sizes that the user has set for Java.
        OwnJava.command("-XX:ErgoHeapSizeLimit=256m", "-XX:-MaxFDLimit")
                .forEach(word -> words.add(word.startsWith("/") ? inside.apply(word) : word));
        Program program = segment.program();
        words.addAll(List.of("stand-in", "--program=" + program.name()));
        if (!program.file().equals(program.name())) {
            words.add("--source=" + program.file());
        }
        if (!program.name().contains("/") && looksOnlyOnPath(line, segment)) {
            words.add("--on-path");
        }
        words.addAll(arguments);
        if (program.workers().isPresent()) {
            words.addAll(List.of("--workers", "--"));
        }
        return words;
    }

    /** srun and Open MPI look in the working folder too, and other launchers may. Hydra, a shell and the wrappers do not. */
    private static boolean looksOnlyOnPath(LaunchLine line, LaunchLine.Segment segment) {
        return segment.stages().isEmpty()
                || !segment.stages().getLast().isLauncher()
                || !segment.inserted().isEmpty()
                || segment.program().offset().isPresent()
                || Inherited.family(line) == Launch.Launcher.HYDRA;
    }

    ProcessBuilder process(Plan plan, List<String> arguments) {
        List<String> words = prepared(plan, arguments).words();

        ProcessBuilder builder = new ProcessBuilder(Inherited.underLimits(plan.limits(), words));
        Map<String, String> environment = builder.environment();
        plan.exportTo(environment);
        environment.entrySet().removeIf(variable -> OutputFiles.isNamedBy(variable.getKey(), variable.getValue()));
        // An empty variable overrides a configuration file.
        SettingsProbe.settings(Optional.empty()).stream()
                .filter(setting -> setting.file().isPresent() && OutputFiles.isNamedBy(setting.name(), setting.value()))
                .forEach(setting -> environment.put(setting.name(), ""));

        Inherited.bindInHiddenContainers(plan.line(), paths, environment);
        return builder;
    }
}
