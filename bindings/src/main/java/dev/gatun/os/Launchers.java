package dev.gatun.os;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The MPI launcher among this process's ancestors. */
public final class Launchers {
    private static final Set<String> PROGRAMS = Set.of(
            "orterun",
            "orted",
            "prterun",
            "prte",
            "prted",
            "mpirun",
            "mpiexec",
            "mpiexec.hydra",
            "hydra_pmi_proxy",
            "mpirun.openmpi",
            "mpiexec.openmpi",
            "mpirun.mpich",
            "mpiexec.mpich");

    private Launchers() {}

    /** The nearest that is one of MPI's own launchers or its daemon, if it can be seen. */
    public static Optional<ProcessHandle> find() {
        return Stream.iterate(
                        ProcessHandle.current().parent(), Optional::isPresent, p -> p.flatMap(ProcessHandle::parent))
                .flatMap(Optional::stream)
                .filter(process -> PROGRAMS.contains(about(process, "comm").strip()))
                .findFirst();
    }

    /** From another user namespace a process's executable is hidden, but not the name that it was started by. */
    public static Optional<Path> program(ProcessHandle process) {
        return process.info()
                .command()
                .or(() -> Optional.of(about(process, "cmdline").split("\0", 2)[0]))
                .filter(file -> file.startsWith("/"))
                .map(Path::of);
    }

    private static String about(ProcessHandle process, String file) {
        try {
            return new String(Files.readAllBytes(Path.of("/proc/" + process.pid(), file)), StandardCharsets.UTF_8);
        } catch (IOException _) {
            return "";
        }
    }
}
