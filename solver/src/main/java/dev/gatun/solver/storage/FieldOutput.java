package dev.gatun.solver.storage;

import dev.gatun.solver.files.AtomicFile;
import dev.gatun.solver.grid.Field;
import dev.gatun.solver.grid.Range;
import dev.gatun.solver.job.Team;
import dev.gatun.solver.text.Failure;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** One {@code --output}: a file, or with {@code {step}} in its name a series of them. */
record FieldOutput(Team team, Path name, Format format, long lastStep) {
    private static final String STEP = "{step}";

    /** Refuses now what could not be written later. */
    static FieldOutput prepare(Team team, Path name, List<Field> fields, long lastStep) {
        FieldOutput output = team.agree(() -> {
            if (String.valueOf(name.getParent()).contains(STEP)) {
                throw Failure.badInput(name + ": " + STEP + " belongs in the file's name, not its folder's");
            }
            return new FieldOutput(team, name, Format.of(name, fields), lastStep);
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
        String pattern = Arrays.stream(AtomicFile.followLinks(name).toString().split(Pattern.quote(STEP), -1))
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
    void write(List<Field> fields, long step, Range starting) {
        Field field = fields.getFirst();
        switch (format) {
            case NPY -> share(step, channel -> NpyFile.write(channel, field, team.isRoot()));
            case VTI -> share(step, channel -> VtiFile.write(channel, field, step, team.isRoot()));
            case VTS -> share(step, channel -> VtsFile.write(channel, fields, step, team.isRoot()));
            case DAT -> {
                AtomicFile.Content text = DatFile.gather(team, field, step);
                share(step, team.isRoot() ? text : _ -> {});
            }
            case PNG ->
                Pictures.shrink(
                        team,
                        field,
                        picture -> new AtomicFile(file(step))
                                .writeBytes(
                                        channel -> new HeatMap(picture, isSeries() ? starting : picture.range(), step)
                                                .writePng(Channels.newOutputStream(channel))));
        }
    }

    private void share(long step, AtomicFile.Content part) {
        try (SharedFile file = new SharedFile(team, file(step))) {
            file.add(part);
            file.commit();
        }
    }
}
