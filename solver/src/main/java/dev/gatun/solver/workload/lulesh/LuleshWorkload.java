package dev.gatun.solver.workload.lulesh;

import dev.gatun.solver.base.text.Converters;
import dev.gatun.solver.base.text.Failure;
import dev.gatun.solver.rank.grid.Box;
import dev.gatun.solver.rank.grid.Decomposition;
import dev.gatun.solver.rank.grid.RankGrid;
import dev.gatun.solver.rank.job.Help;
import dev.gatun.solver.rank.job.Team;
import dev.gatun.solver.workload.driver.FieldWorkload;
import dev.gatun.solver.workload.driver.RankGridOption;
import dev.gatun.solver.workload.driver.Simulation;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The lulesh command. */
public final class LuleshWorkload extends FieldWorkload {
    private static final int USUAL_SIZE = 30;

    static final class Edge extends Converters.Count {
        Edge() {
            super(1, Settings.MAX_EDGE);
        }
    }

    static final class RegionCount extends Converters.Count {
        RegionCount() {
            super(1, Regions.MAX_COUNT);
        }
    }

    static final class Balance extends Converters.Count {
        Balance() {
            super(0, Regions.MAX_BALANCE);
        }
    }

    static final class Cost extends Converters.Count {
        Cost() {
            super(0, Regions.MAX_COST);
        }
    }

    @Option(
            names = "-s",
            paramLabel = "SIZE",
            converter = Edge.class,
            description = "Elements along a rank's edge, for 1, 8, 27... ranks. Default: 30.")
    private Optional<Integer> size = Optional.empty();

    @Option(
            names = "--edge",
            paramLabel = "E",
            converter = Edge.class,
            description = "Or along the whole mesh's edge, for any number of ranks.")
    private Optional<Integer> edge = Optional.empty();

    @Option(
            names = {"-i", "--steps"},
            paramLabel = "CYCLES",
            converter = Converters.Steps.class,
            description = "Stop after so many cycles, if that is before t = 0.01.")
    private long cycles = 9_999_999;

    @Option(
            names = "-r",
            paramLabel = "REGIONS",
            converter = RegionCount.class,
            description = "Regions of different cost. Default: 11.")
    private int regions = 11;

    @Option(
            names = "-b",
            paramLabel = "BALANCE",
            converter = Balance.class,
            description = "How uneven their sizes are; 0 is even. Default: 1.")
    private int balance = 1;

    @Option(
            names = "-c",
            paramLabel = "COST",
            converter = Cost.class,
            description = "The dearer regions' extra work. Default: 1.")
    private int cost = 1;

    @Option(names = "-p", description = "Print each cycle's time and step.")
    private boolean printsCycles;

    @Option(names = "-q", description = "Print nothing on standard output.")
    private boolean quiet;

    @Mixin
    private RankGridOption.ThreeAxes rankGrid = new RankGridOption.ThreeAxes();

    @Override
    public Help help() {
        return new Help(
                "Runs an independent implementation of LULESH 2.0, on a GPU or the CPU, alone or over MPI.", "", """
            Examples:
              gatun lulesh -s 30 --output blast.vts
              srun -n 6 gatun lulesh --edge 300 -i 200 --report run.json
            """);
    }

    @Override
    protected String name() {
        return "lulesh";
    }

    @Override
    protected boolean isQuiet() {
        return quiet;
    }

    @Override
    public void validate() {
        if (size.isPresent() && edge.isPresent()) {
            throw Failure.badInput("-s is a rank's edge and --edge the whole mesh's: give one of them");
        }
        new Regions(regions, balance, cost).requireSound();
    }

    @Override
    protected Simulation.Factory read(Team team, Consumer<String> warn) {
        Settings settings = new Settings(
                edge.or(() -> size).orElse(USUAL_SIZE),
                edge.isPresent(),
                cycles,
                new Regions(regions, balance, cost),
                storage().printInterval().orElse(0L),
                printsCycles && !quiet);
        return (session, halos) -> new LuleshSimulation(session, halos, settings, decompose(settings, team));
    }

    private Decomposition decompose(Settings settings, Team team) {
        if (settings.isWhole()) {
            return rankGrid.decompose(Mesh.elementField("energy", settings.size()), team);
        }
        int side = (int) Math.round(Math.cbrt(team.size()));
        team.agreeTo(() -> {
            if (side * side * side != team.size()) {
                throw Failure.badInput(
                        "-s " + settings.size() + " is a rank's edge, and needs 1, 8, 27 or another cube of ranks, not "
                                + team.size() + ": --edge " + nearestEdge(settings.size(), team.size()) + " would do");
            }
            if (rankGrid.isGiven()) {
                throw Failure.badInput("--rank-grid needs --edge: under -s, the ranks make a cube");
            }
        });
        return new Decomposition(Mesh.elementField("energy", side * settings.size()), new RankGrid(side, side, side));
    }

    /** One that gives each rank about as much as this size would, and that they can all share. */
    private static int nearestEdge(int size, int ranks) {
        return IntStream.iterate((int) Math.round(size * Math.cbrt(ranks)), larger -> larger + 1)
                .filter(side -> RankGrid.best(Box.of(side, side, side), ranks).isPresent())
                .findFirst()
                .orElseThrow();
    }
}
