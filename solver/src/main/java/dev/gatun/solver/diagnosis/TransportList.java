package dev.gatun.solver.diagnosis;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A value of UCX_TLS: "all", a list of transports and aliases, or after "^" a list of those to leave out. */
record TransportList(String value) {
    /** Transports to have, and the names that bring in or take out any of them. */
    record Wanted(List<String> names, Set<String> aliases) {}

    static final Wanted CUDA_COPY = new Wanted(List.of("cuda_copy"), Set.of("cuda", "cuda_copy"));
    static final Wanted CUDA_IPC = new Wanted(List.of("cuda_ipc"), Set.of("cuda", "cuda_ipc"));
    static final Wanted SHARED_MEMORY = new Wanted(List.of("sm"), Set.of("sm", "shm", "mm", "posix", "sysv"));
    static final Wanted RDMA = new Wanted(
            List.of("rc"),
            Set.of(
                    "ib",
                    "rc",
                    "ud",
                    "dc",
                    "rc_v",
                    "rc_x",
                    "ud_v",
                    "ud_x",
                    "dc_x",
                    "rc_verbs",
                    "rc_mlx5",
                    "ud_verbs",
                    "ud_mlx5",
                    "dc_mlx5"));

    private boolean isNegated() {
        return value.startsWith("^");
    }

    private List<String> names() {
        return List.of(value.substring(isNegated() ? 1 : 0).split(",", -1));
    }

    boolean excludes(Wanted wanted) {
        return !value.equals("all") && names().stream().anyMatch(wanted.aliases()::contains) == isNegated();
    }

    TransportList with(Wanted wanted) {
        if (!excludes(wanted)) {
            return this;
        }
        List<String> names = new ArrayList<>(names());
        names.remove("");
        if (isNegated()) {
            names.removeIf(wanted.aliases()::contains);
            return new TransportList(names.isEmpty() ? "all" : "^" + String.join(",", names));
        }
        names.addAll(wanted.names());
        return new TransportList(String.join(",", names));
    }

    String export() {
        return Shell.export("UCX_TLS", value);
    }
}
