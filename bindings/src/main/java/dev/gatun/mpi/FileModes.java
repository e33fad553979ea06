package dev.gatun.mpi;

import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Java's options for opening a file, as MPI's access mode. */
final class FileModes {
    private static final Set<StandardOpenOption> UNKNOWN_TO_MPI =
            EnumSet.of(StandardOpenOption.SPARSE, StandardOpenOption.SYNC, StandardOpenOption.DSYNC);

    private FileModes() {}

    static boolean writes(Set<StandardOpenOption> options) {
        return options.contains(StandardOpenOption.WRITE) || options.contains(StandardOpenOption.APPEND);
    }

    static boolean reads(Set<StandardOpenOption> options) {
        return options.contains(StandardOpenOption.READ) || !writes(options);
    }

    static int of(Set<StandardOpenOption> options, Constants constants) {
        List<String> names = new ArrayList<>();
        names.add(!writes(options) ? "RDONLY" : reads(options) ? "RDWR" : "WRONLY");
        for (StandardOpenOption option : options) {
            if (UNKNOWN_TO_MPI.contains(option)) {
                throw new IllegalArgumentException("MPI has no " + option);
            }
            List<String> added = switch (option) {
                case CREATE -> List.of("CREATE");
                case CREATE_NEW -> List.of("CREATE", "EXCL");
                case APPEND -> List.of("APPEND");
                case DELETE_ON_CLOSE -> List.of("DELETE_ON_CLOSE");
                default -> List.of();
            };
            boolean changes = option == StandardOpenOption.TRUNCATE_EXISTING || added.contains("CREATE");
            if (changes && !writes(options)) {
                throw new IllegalArgumentException(option + " needs WRITE");
            }
            names.addAll(added);
        }
        if (options.containsAll(List.of(StandardOpenOption.APPEND, StandardOpenOption.TRUNCATE_EXISTING))) {
            throw new IllegalArgumentException("APPEND and TRUNCATE_EXISTING cannot go together");
        }
        return names.stream().mapToInt(name -> constants.number("MODE_" + name)).reduce(0, (a, b) -> a | b);
    }
}
