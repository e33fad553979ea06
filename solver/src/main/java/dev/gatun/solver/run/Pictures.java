package dev.gatun.solver.run;

import dev.gatun.solver.Failure;
import dev.gatun.solver.output.WholeFile;
import dev.gatun.solver.picture.Thumbnail;
import dev.gatun.solver.sweep.Sweep;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** Brings a field to the root at a picture's size. Each rank shrinks its own rows, where they are. */
final class Pictures {
    private Pictures() {}

    /** Only the root writes a picture, so no other need see its folder. */
    static void checkWritable(Team team, Path file) {
        team.onRoot(() -> {
            if (ModuleLayer.boot().findModule("java.desktop").isEmpty()) {
                throw Failure.badInput("cannot write " + file + ": this Java runtime lacks the module java.desktop");
            }
            new WholeFile(file).checkWritable();
        });
    }

    static void shrink(Team team, Sweep sweep, Consumer<Thumbnail> onRoot) {
        Thumbnail field = new Thumbnail(sweep.block().grid());
        double[] shares = sweep.shrink(field.down(), field.across());
        ByteBuffer mine = ByteBuffer.allocate(Integer.BYTES + shares.length * Double.BYTES);
        mine.putInt(field.down().holding(sweep.block().fieldRows()).first())
                .asDoubleBuffer()
                .put(shares);
        List<byte[]> parts = team.gather(mine.array());
        team.onRoot(() -> {
            parts.stream().map(ByteBuffer::wrap).forEach(part -> field.add(part.getInt(), part.asDoubleBuffer()));
            onRoot.accept(field);
        });
    }
}
