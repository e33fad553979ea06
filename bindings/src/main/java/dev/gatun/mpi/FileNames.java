package dev.gatun.mpi;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A path, as MPI must be given it. */
final class FileNames {

    private FileNames() {}

    static MemorySegment of(Path path, CallArguments call) {
        // Open MPI 4 cannot open a name of one letter.
        String name = path.toAbsolutePath().toString();
        // ROMIO takes whatever stands before a colon for the name of a file system's driver, so there it needs one.
        boolean needsDriver = name.contains(":") && !call.mpi.version.startsWith("Open MPI");
        return call.scratch.text(
                "the path " + name, needsDriver ? driverOf(path) + ":" + name : name, call.mpi.faults.pathBytes);
    }

    private static String driverOf(Path path) {
        try {
            String type = Files.getFileStore(path.toAbsolutePath().resolveSibling("."))
                    .type();
            return Stream.of("nfs", "lustre", "gpfs")
                    .filter(type::startsWith)
                    .findFirst()
                    .orElse("ufs");
        } catch (IOException _) {
            // There is no such folder. MPI will say so on every rank, where one rank's exception would leave the rest
            // waiting.
            return "ufs";
        }
    }
}
