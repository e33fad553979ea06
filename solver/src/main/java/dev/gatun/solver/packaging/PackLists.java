package dev.gatun.solver.packaging;

import dev.gatun.solver.base.text.PackedTexts;
import dev.gatun.solver.diagnosis.faults.IndexedFault;
import dev.gatun.solver.launch.log.ShippedIssues;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;

/** Writes the index of the faults, and the known issues, beside the classes that read them. */
public final class PackLists {
    private PackLists() {}

    /** It takes the folder of the known issues' JSON files, and that of the compiled classes. */
    public static void main(String[] args) throws IOException {
        Path classes = Path.of(args[1]);
        // First, since the known issues are checked against it.
        write(classes, IndexedFault.class, IndexedFault.toPack());
        write(classes, ShippedIssues.class, ShippedIssues.toPack(Path.of(args[0])));
    }

    private static void write(Path classes, Class<?> owner, List<Collection<String>> lists) throws IOException {
        Files.write(classes.resolve(PackedTexts.resourceOf(owner)), PackedTexts.pack(lists));
    }
}
