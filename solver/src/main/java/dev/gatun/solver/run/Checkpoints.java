package dev.gatun.solver.run;

import dev.gatun.solver.Failure;
import dev.gatun.solver.Text;
import dev.gatun.solver.checkpoint.Damage;
import dev.gatun.solver.checkpoint.Folder;
import dev.gatun.solver.checkpoint.Header;
import dev.gatun.solver.output.DiskSpace;
import dev.gatun.solver.output.RowWriter;
import dev.gatun.solver.output.WholeFile;
import dev.gatun.solver.problem.Fingerprint;
import dev.gatun.solver.problem.Grid;
import dev.gatun.solver.problem.RowChecksum;
import dev.gatun.solver.problem.Start;
import dev.gatun.solver.problem.StoredField;
import dev.gatun.solver.sweep.Sweep;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Saves a job's field, and finds the newest sound one again. */
final class Checkpoints implements AutoCloseable {
    record Steps(List<Long> steps) {}

    /** A header, or what is wrong with it. */
    record Examined(Optional<Header> header, String damage) {}

    private final Team team;
    private final SolveOptions.Checkpointing options;
    private final StoredField layout;
    private final List<Long> found;
    private @Nullable Folder folder;
    private long savedStep = -1;

    /** Refuses now what could not be written later. */
    Checkpoints(Team team, SolveOptions.Checkpointing options, Grid grid) {
        this.team = team;
        this.options = options;
        layout = StoredField.plain(grid, Header.BYTES);
        found = team.fromRoot(Steps.class, () -> {
                    folder = new Folder(options.folder());
                    List<Long> steps = folder.steps();
                    if (!steps.isEmpty() && !options.resume()) {
                        throw Failure.badInput(options.folder() + " has a checkpoint of step " + steps.getFirst()
                                + " already: add --resume to go on from it, or name another folder");
                    }
                    return new Steps(steps);
                })
                .steps();
        SharedFile.checkWritable(team, options.folder().resolve("step-N.ckpt"));
    }

    long bytes() {
        return layout.end();
    }

    /** Those that are kept, and one more that is being written. */
    void claim(DiskSpace space, long lastStep) {
        long saves = options.every().map(every -> Math.ceilDiv(lastStep, every)).orElse(1L);
        space.claim(
                options.folder().resolve("step-N.ckpt"),
                bytes() * Math.max(1, Math.min(saves, Folder.KEPT + 1L - found.size())));
    }

    long nextDue(Position position) {
        return options.every().map(position::nextMultiple).orElse(Long.MAX_VALUE);
    }

    /** Gives the sweep the newest sound checkpoint's field, if there is any checkpoint. */
    Optional<Position> restore(Sweep sweep, Start start, long lastStep) {
        List<Long> damaged = new ArrayList<>();
        for (long step : found) {
            Path file = Folder.file(options.folder(), step);
            Examined examined = team.fromRoot(Examined.class, () -> examine(file, step, start, lastStep));
            Optional<Header> sound = examined.header()
                    .filter(header ->
                            header.checksum().equals(FieldInput.load(team, sweep, file, layout, (_, _) -> {})));
            if (sound.isPresent()) {
                team.onRoot(() -> damaged.forEach(Objects.requireNonNull(folder)::setAside));
                team.console().log("resuming from " + file);
                savedStep = step;
                return Optional.of(new Position(step, sound.get().change()));
            }
            team.console().warn(file + " is damaged: " + examined.damage());
            damaged.add(step);
        }
        team.agreeTo(() -> {
            if (!damaged.isEmpty()) {
                throw Failure.badInput("every checkpoint in " + options.folder()
                        + " is damaged: restore one, or move them away to start afresh");
            }
        });
        return Optional.empty();
    }

    private Examined examine(Path file, long step, Start start, long lastStep) {
        try {
            Header header = Header.read(file);
            if (!header.start().equals(start)) {
                throw Failure.badInput(file + " is of another problem (" + header.start() + ") than this one (" + start
                        + "): name another folder");
            }
            if (header.step() != step) {
                throw Failure.badInput(
                        file + " holds step " + header.step() + ": name it " + Folder.file(Path.of(""), header.step()));
            }
            if (step > lastStep) {
                throw Failure.badInput(file + " is past the " + Text.count(lastStep, "step")
                        + " asked for: ask for more, or name another folder");
            }
            if (Files.size(file) != bytes()) {
                throw new Damage("it has " + Files.size(file) + " bytes, not " + bytes());
            }
            return new Examined(Optional.of(header), "its field does not match its checksum");
        } catch (Damage e) {
            return new Examined(Optional.empty(), String.valueOf(e.getMessage()));
        } catch (IOException e) {
            throw Failure.badInput("cannot read " + file + ": " + Failure.reason(e));
        }
    }

    /** An older checkpoint goes only once this one is synced and in place. */
    void save(Sweep sweep, Start start, Position position) {
        if (position.step() == savedStep) {
            return;
        }
        try (SharedFile file = new SharedFile(team, Folder.file(options.folder(), position.step()))) {
            RowChecksum checksum = new RowChecksum();
            file.add(channel -> RowWriter.write(
                    channel,
                    Header.BYTES,
                    RowWriter.Order.TOP_FIRST,
                    sweep,
                    (row, cells) -> checksum.add(sweep.block().fieldRow(row), cells)));
            Header header =
                    new Header(start, position.step(), position.change(), Fingerprint.format(team.sum(checksum.sum())));
            file.addFromRoot(channel -> WholeFile.writeFully(channel, header.encode(), 0));
            file.commit();
        }
        savedStep = position.step();
        team.onRoot(() -> Objects.requireNonNull(folder).dropOld());
    }

    @Override
    public void close() {
        Optional.ofNullable(folder).ifPresent(Folder::close);
    }
}
