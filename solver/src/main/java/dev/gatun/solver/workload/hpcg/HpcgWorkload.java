package dev.gatun.solver.workload.hpcg;

import dev.gatun.solver.base.files.FileNames;
import dev.gatun.solver.base.text.Converters;
import dev.gatun.solver.base.text.Failure;
import dev.gatun.solver.rank.grid.Box;
import dev.gatun.solver.rank.job.Help;
import dev.gatun.solver.rank.job.Team;
import dev.gatun.solver.workload.driver.Simulation;
import dev.gatun.solver.workload.driver.Workload;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The hpcg command. */
public final class HpcgWorkload extends Workload {
    static final class Count extends Converters.Count {
        Count() {
            super(1, Settings.MAX_SIDE);
        }
    }

    private static final Path USUAL_FILE = Path.of("hpcg.dat");

    @Parameters(
            arity = "0..*",
            paramLabel = "FILE | NX NY NZ [SECONDS]",
            hideParamSyntax = true,
            description = "Default: hpcg.dat if it is there and no side is given, or else 104 x 104 x 104 for 60 s.")
    private List<String> words = new ArrayList<>();

    @Option(
            names = "--nx",
            paramLabel = "N",
            converter = Count.class,
            description =
                    "A rank's points along x: a multiple of 8, from 16. Default: the file's, or the largest side given.")
    private Optional<Integer> nx = Optional.empty();

    @Option(names = "--ny", paramLabel = "N", converter = Count.class, description = "Along y.")
    private Optional<Integer> ny = Optional.empty();

    @Option(names = "--nz", paramLabel = "N", converter = Count.class, description = "Along z.")
    private Optional<Integer> nz = Optional.empty();

    @Option(
            names = "--rt",
            paramLabel = "SECONDS",
            converter = Converters.Seconds.class,
            description = "Run timed sets for so long; 0 runs one. Default: the file's, or 0 if sides are given.")
    private Optional<Integer> seconds = Optional.empty();

    @Option(
            names = "--npx",
            paramLabel = "P",
            converter = Count.class,
            description = "Ranks along x. Give all three or none. Default: the least surface.")
    private Optional<Integer> npx = Optional.empty();

    @Option(names = "--npy", paramLabel = "P", converter = Count.class, description = "Along y.")
    private Optional<Integer> npy = Optional.empty();

    @Option(names = "--npz", paramLabel = "P", converter = Count.class, description = "Along z.")
    private Optional<Integer> npz = Optional.empty();

    @Option(
            names = "--results",
            paramLabel = "DIR",
            description = "Where HPCG-Benchmark_3.1_*.txt goes. Default: the working directory.")
    private Path results = Path.of("");

    @Override
    public Help help() {
        return new Help(
                "Runs an independent implementation of HPCG 3.1, on a GPU or the CPU, alone or over MPI.", "", """
            Examples:
              gatun hpcg --nx=64 --ny=64 --nz=64 --rt=0
              gatun hpcg 32 24 16 60
              srun gatun hpcg hpcg.dat --report run.json
            """);
    }

    @Override
    protected String name() {
        return "hpcg";
    }

    private List<Optional<Integer>> sides() {
        return List.of(nx, ny, nz);
    }

    private Optional<Integer> largestSide() {
        return sides().stream().flatMap(Optional::stream).max(Integer::compare);
    }

    /** A lone word is a file's name, unless it is a number that names none. */
    private Optional<Path> file() {
        if (words.size() != 1) {
            return Optional.empty();
        }
        Path path = FileNames.parse(words.getFirst());
        return words.getFirst().matches("\\d+") && !Files.isRegularFile(path) ? Optional.empty() : Optional.of(path);
    }

    @Override
    protected List<Path> inputs() {
        boolean usual =
                words.isEmpty() && largestSide().isEmpty() && Files.exists(USUAL_FILE, LinkOption.NOFOLLOW_LINKS);
        return usual ? List.of(USUAL_FILE) : file().stream().toList();
    }

    @Override
    protected List<Path> outputs() {
        return List.of(ResultFile.namesIn(results));
    }

    @Override
    protected Simulation.Factory read(Team team, Consumer<String> warn) {
        Settings settings = team.fromRoot(Settings.class, this::settle);
        team.onRoot(() -> ResultFile.checkWritable(results));
        return (session, halos) -> new HpcgSimulation(
                session, halos, settings, team.agree(() -> ProcessGrid.of(settings.ranks(), team.size())), results);
    }

    /** Options override the file, or the numbers in its place. */
    Settings settle() {
        Optional<Path> input = inputs().stream().findFirst();
        Settings base = input.map(HpcgDat::read)
                .or(() -> words.isEmpty() ? Optional.empty() : Optional.of(HpcgDat.ofArguments(words)))
                .or(() -> largestSide().map(side -> new Settings(List.of(side, side, side), 0, List.of())))
                .orElse(Settings.USUAL);
        List<Integer> ranks = Stream.of(npx, npy, npz).flatMap(Optional::stream).toList();
        if (ranks.size() % Box.AXES != 0) {
            throw Failure.badInput("--npx, --npy and --npz go together: give all three or none");
        }
        Settings settings = new Settings(
                IntStream.range(0, Box.AXES)
                        .mapToObj(axis -> sides().get(axis).orElse(base.sides().get(axis)))
                        .toList(),
                seconds.orElse(base.seconds()),
                ranks.isEmpty() ? base.ranks() : ranks);
        settings.requireSoundSides(input.filter(_ -> largestSide().isEmpty())
                .map(name -> name + ": ")
                .orElse(""));
        return settings;
    }
}
