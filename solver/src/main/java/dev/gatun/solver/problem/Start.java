package dev.gatun.solver.problem;

import java.util.Optional;

/** The field at step 0, which decides every later one: the plate, or else one that the user gave. */
public record Start(Optional<Plate> plate, Optional<Given> initial) {
    /** A user's field, known by its values and not by its file. The extent is the interior's. */
    public record Given(int rows, int columns, String checksum) {}

    public static Start of(Plate plate) {
        return new Start(Optional.of(plate), Optional.empty());
    }

    public static Start of(Grid grid, String checksum) {
        return new Start(Optional.empty(), Optional.of(new Given(grid.rows(), grid.columns(), checksum)));
    }

    @Override
    public String toString() {
        return plate.map(Plate::toString)
                .or(() -> initial.map(
                        given -> new Grid(given.rows(), given.columns()) + ", initial field " + given.checksum()))
                .orElse("unknown");
    }
}
