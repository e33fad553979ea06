package dev.gatun.solver.driver;

import dev.gatun.solver.grid.Box;
import dev.gatun.solver.grid.Decomposition;
import dev.gatun.solver.grid.FieldSpec;
import dev.gatun.solver.grid.RankGrid;
import dev.gatun.solver.job.Team;
import dev.gatun.solver.text.Failure;
import dev.gatun.solver.text.Text;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;

/** How a 3-D field is shared out: a {@code Mixin} for a {@link Workload}. */
public final class RankGridOption {
    static final class Ranks implements ITypeConverter<RankGrid> {
        @Override
        public RankGrid convert(String text) {
            Matcher counts = Pattern.compile("#x#x#".replace("#", "([1-9]\\d{0,5})"), Pattern.CASE_INSENSITIVE)
                    .matcher(text);
            if (!counts.matches()) {
                throw new IllegalArgumentException(Text.quoted(text) + " is not three counts of ranks, such as 4x2x1");
            }
            return new RankGrid(
                    Integer.parseInt(counts.group(1)),
                    Integer.parseInt(counts.group(2)),
                    Integer.parseInt(counts.group(3)));
        }
    }

    @Option(
            names = "--rank-grid",
            paramLabel = "PxQxR",
            converter = Ranks.class,
            description = "Ranks along i, j and k. Default: the least surface, with k cut last.")
    private Optional<RankGrid> asked = Optional.empty();

    public boolean isGiven() {
        return asked.isPresent();
    }

    /** Call it from the {@link Simulation.Factory}: until then, the tasks may not be one job. */
    public Decomposition decompose(FieldSpec field, Team team) {
        return new Decomposition(field, team.agree(() -> settle(field.interior(), team.size())));
    }

    private RankGrid settle(Box interior, int ranks) {
        String points = "the " + interior + " interior points";
        RankGrid best = RankGrid.best(interior, ranks)
                .orElseThrow(() -> Failure.badInput(ranks + " ranks cannot be laid out on " + points
                        + ": use a larger size, or "
                        + IntStream.iterate((int) Math.min(ranks, interior.cells()), fewer -> fewer - 1)
                                .filter(fewer -> RankGrid.best(interior, fewer).isPresent())
                                .findFirst()
                                .orElseThrow()
                        + " ranks"));
        RankGrid grid = asked.orElse(best);
        if (grid.size() != ranks || !grid.fits(interior)) {
            throw Failure.badInput("--rank-grid " + grid
                    + (grid.size() != ranks
                            ? " is for " + Text.count(grid.size(), "rank") + ", and the job has " + ranks
                            : " leaves a rank none of " + points)
                    + ": " + best + " would do");
        }
        return grid;
    }
}
