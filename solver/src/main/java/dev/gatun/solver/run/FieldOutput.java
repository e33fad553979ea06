package dev.gatun.solver.run;

import dev.gatun.solver.Failure;
import dev.gatun.solver.output.DatFile;
import dev.gatun.solver.output.Format;
import dev.gatun.solver.output.NpyFile;
import dev.gatun.solver.output.VtiFile;
import dev.gatun.solver.output.WholeFile;
import dev.gatun.solver.picture.HeatMap;
import dev.gatun.solver.problem.Grid;
import dev.gatun.solver.problem.Range;
import dev.gatun.solver.sweep.Sweep;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** One {@code --output}: a file, or with {@code {step}} in its name a series of them. */
record FieldOutput(Team team, Path name, Format format, long lastStep) {
    private static final String STEP = "{step}";

    /** Refuses now what could not be written later. */
    static FieldOutput prepare(Team team, Path name, Grid grid, long lastStep) {
        FieldOutput output = team.agree(() -> {
            if (String.valueOf(name.getParent()).contains(STEP)) {
                throw Failure.badInput(name + ": " + STEP + " belongs in the file's name, not its folder's");
            }
            return new FieldOutput(team, name, Format.of(name, grid), lastStep);
        });
        if (output.format == Format.PNG) {
            Pictures.checkWritable(team, output.file(lastStep));
        } else {
            SharedFile.checkWritable(team, output.file(lastStep));
        }
        return output;
    }

    /** Whether an output of this name may write a file, given by where it really is. */
    static boolean covers(Path name, Path file) {
        String pattern = Arrays.stream(WholeFile.followLinks(name).toString().split(Pattern.quote(STEP), -1))
                .map(Pattern::quote)
                .collect(Collectors.joining("(\\d+|\\{step})"));
        return file.toString().matches(pattern);
    }

    boolean isSeries() {
        return name.toString().contains(STEP);
    }

    /** Steps are padded with zeros, so that the names sort. */
    Path file(long step) {
        String digits = Long.toString(step);
        return Path.of(name.toString()
                .replace(STEP, "0".repeat(Long.toString(lastStep).length() - digits.length()) + digits));
    }

    /** The pictures of a series share one colour scale, the starting field's. A lone one has its own. */
    void write(Sweep sweep, long step, Range starting) {
        switch (format) {
            case NPY -> share(step, channel -> NpyFile.writeRows(channel, sweep));
            case VTI -> share(step, channel -> VtiFile.writeRows(channel, sweep, step));
            case DAT -> {
                long offset = Arrays.stream(team.allGather(DatFile.size(sweep, step)))
                        .limit(team.rank())
                        .sum();
                share(step, channel -> DatFile.writeRows(channel, offset, sweep, step));
            }
            case PNG ->
                Pictures.shrink(
                        team,
                        sweep,
                        field -> new WholeFile(file(step))
                                .writeBytes(channel -> new HeatMap(field, isSeries() ? starting : field.range(), step)
                                        .writePng(Channels.newOutputStream(channel))));
        }
    }

    private void share(long step, WholeFile.Content part) {
        try (SharedFile file = new SharedFile(team, file(step))) {
            file.add(part);
            file.commit();
        }
    }
}
