package dev.gatun.solver.driver;

import dev.gatun.solver.grid.Box;
import dev.gatun.solver.grid.Decomposition;
import dev.gatun.solver.grid.FieldSpec;
import dev.gatun.solver.grid.RankGrid;
import dev.gatun.solver.job.Team;
import dev.gatun.solver.text.Failure;
import dev.gatun.solver.text.Text;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;

/** How a field is shared out: either subclass is a {@code Mixin} for a {@link Workload}. */
public abstract sealed class RankGridOption {
    public static final class ThreeAxes extends RankGridOption {
        static final class ThreeCounts implements ITypeConverter<RankGrid> {
            @Override
            public RankGrid convert(String text) {
                int[] counts = counts(text, 3, "three counts of ranks, such as 4x2x1");
                return new RankGrid(counts[0], counts[1], counts[2]);
            }
        }

        @Option(
                names = "--rank-grid",
                paramLabel = "PxQxR",
                converter = ThreeCounts.class,
                description = "Ranks along i, j and k. Default: the least surface, with k cut last.")
        private Optional<RankGrid> asked = Optional.empty();

        public ThreeAxes() {
            super(3);
        }

        @Override
        Optional<RankGrid> asked() {
            return asked;
        }

        @Override
        Optional<RankGrid> best(Box interior, int ranks) {
            return RankGrid.best(interior, ranks);
        }
    }

    public static final class TwoAxes extends RankGridOption {
        static final class TwoCounts implements ITypeConverter<RankGrid> {
            @Override
            public RankGrid convert(String text) {
                int[] counts = counts(text, 2, "two counts of ranks, down and across, such as 4x2");
                return new RankGrid(1, counts[0], counts[1]);
            }
        }

        @Option(
                names = "--rank-grid",
                paramLabel = "PxQ",
                converter = TwoCounts.class,
                description = "P ranks down and Q across. Default: the grid that moves least.")
        private Optional<RankGrid> asked = Optional.empty();

        public TwoAxes() {
            super(2);
        }

        @Override
        Optional<RankGrid> asked() {
            return asked;
        }

        @Override
        Optional<RankGrid> best(Box interior, int ranks) {
            return RankGrid.leastSurface(interior, ranks);
        }
    }

    private final int axes;

    private RankGridOption(int axes) {
        this.axes = axes;
    }

    abstract Optional<RankGrid> asked();

    abstract Optional<RankGrid> best(Box interior, int ranks);

    private static int[] counts(String text, int axes, String expected) {
        if (!text.matches("([1-9]\\d{0,5}[xX]){" + (axes - 1) + "}[1-9]\\d{0,5}")) {
            throw new IllegalArgumentException(Text.quoted(text) + " is not " + expected);
        }
        return Arrays.stream(text.split("[xX]", -1)).mapToInt(Integer::parseInt).toArray();
    }

    public boolean isGiven() {
        return asked().isPresent();
    }

    /** Call it from the {@link Simulation.Factory}: until then, the tasks may not be one job. */
    public Decomposition decompose(FieldSpec field, Team team) {
        return new Decomposition(field, team.agree(() -> settle(field.interior(), team.size())));
    }

    RankGrid settle(Box interior, int ranks) {
        String points = "the " + interior + " interior " + (axes == Box.AXES ? "points" : "cells");
        RankGrid best = best(interior, ranks)
                .orElseThrow(() -> Failure.badInput(ranks + " ranks cannot be laid out on " + points
                        + ": use a larger size, or "
                        + Text.count(
                                IntStream.iterate((int) Math.min(ranks, interior.cells()), fewer -> fewer - 1)
                                        .filter(fewer -> best(interior, fewer).isPresent())
                                        .findFirst()
                                        .orElseThrow(),
                                "rank")));
        RankGrid grid = asked().orElse(best);
        if (grid.size() != ranks || !grid.fits(interior)) {
            throw Failure.badInput("--rank-grid " + grid.name(axes)
                    + (grid.size() != ranks
                            ? " is for " + Text.count(grid.size(), "rank") + ", and the job has " + ranks
                            : " leaves a rank none of " + points)
                    + ": " + best.name(axes) + " would do");
        }
        return grid;
    }
}
