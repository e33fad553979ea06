package dev.gatun.solver.run;

import dev.gatun.solver.Failure;
import dev.gatun.solver.output.NpyFile;
import dev.gatun.solver.output.WholeFile;
import dev.gatun.solver.sweep.Sweep;
import java.nio.file.Path;
import java.util.Locale;

/** A file that all ranks write together. The root makes it, each rank adds its rows, and the root puts it in place. */
final class FieldOutput {
    private final Team team;
    private final WholeFile file;

    private FieldOutput(Team team, WholeFile file) {
        this.team = team;
        this.file = file;
    }

    /** Proves that every rank can write the file, so that a long solve does not end with nowhere to go. */
    static FieldOutput prepare(Team team, Path path) {
        team.agreeTo(() -> {
            if (!path.toString().toLowerCase(Locale.ROOT).endsWith(".npy")) {
                throw Failure.badInput(path + ": --output needs a name that ends in .npy");
            }
        });
        FieldOutput output = new FieldOutput(team, new WholeFile(path, team.max(WholeFile.newToken())));
        output.withDraft(() -> team.agreeTo(output.file::checkDraftIsVisible));
        return output;
    }

    void write(Sweep sweep) {
        withDraft(() -> {
            team.agreeTo(() -> file.addToDraft(channel -> NpyFile.writeRows(channel, sweep)));
            team.onRoot(file::commit);
        });
    }

    private void withDraft(Runnable work) {
        team.onRoot(file::createDraft);
        try {
            work.run();
        } finally {
            if (team.isRoot()) {
                file.discardDraft();
            }
        }
    }
}
