package dev.gatun.solver.diagnosis.layer;

import dev.gatun.solver.diagnosis.evidence.Conditions;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.fix.Cause;
import dev.gatun.solver.diagnosis.fix.Change;
import dev.gatun.solver.diagnosis.fix.Fix;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** A value of UCX_TLS: "all", a list of transports and aliases, or after "^" a list of those to leave out. */
public record TransportList(String value) {
    public static final String VARIABLE = "UCX_TLS";

    /** Transports of which any will do, and the name that adds one. */
    public enum Kind {
        CUDA_COPY("cuda_copy", "cuda_copy"),
        CUDA_IPC("cuda_ipc", "cuda_ipc"),
        SHARED_MEMORY("sm", "posix|sysv"),
        SELF("self", "self"),
        TCP("tcp", "tcp"),
        SINGLE_COPY("cma", "cma"),
        RDMA("rc", "rc_verbs|rc_mlx5|ud_verbs|ud_mlx5|dc_mlx5"),
        /** The reliable one that every card has. */
        RC_VERBS("rc", "rc_verbs");

        private final String alias;

        @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable.
        private final Set<String> transports;

        Kind(String alias, String transports) {
            this.alias = alias;
            this.transports = Set.of(transports.split("\\|", -1));
        }
    }

    /** The one in force, or if UCX has not said, the variable's. */
    public static TransportList of(RankFacts rank) {
        return new TransportList(rank.ucx()
                .map(RankFacts.Ucx::tls)
                .or(() -> rank.variable(VARIABLE))
                .orElse("all"));
    }

    /** From a configuration file too. */
    public static TransportList of(Evidence job) {
        return new TransportList(
                job.setting(VARIABLE).map(Conditions.Setting::value).orElse("all"));
    }

    public static String quote(RankFacts rank) {
        return VARIABLE + "=" + of(rank).value + (rank.variable(VARIABLE).isPresent() ? "" : " (from ucx.conf)");
    }

    /** What a name stands for. The helpers that an alias brings along carry no messages. */
    private static Set<String> transports(String name) {
        return switch (name) {
            case "mm" -> Set.of("posix", "sysv", "xpmem");
            case "sm", "shm" -> Set.of("posix", "sysv", "xpmem", "knem", "cma");
            case "ib" -> Kind.RDMA.transports;
            case "rc", "ud" -> Set.of(name + "_verbs", name + "_mlx5");
            case "rc_v", "ud_v" -> Set.of(name + "erbs");
            case "rc_x", "ud_x", "dc_x", "dc" -> Set.of(name.substring(0, 2) + "_mlx5");
            case "cuda" -> Set.of("cuda_copy", "cuda_ipc", "gdr_copy");
            default -> Set.of(name.startsWith("\\") ? name.substring(1) : name);
        };
    }

    private boolean isNegated() {
        return value.startsWith("^");
    }

    private List<String> names() {
        return List.of(value.substring(isNegated() ? 1 : 0).split(",", -1));
    }

    public boolean excludes(Kind kind) {
        if (value.equals("all")) {
            return false;
        }
        Set<String> named = new HashSet<>();
        names().forEach(name -> named.addAll(transports(name)));
        return isNegated() ? named.containsAll(kind.transports) : Collections.disjoint(named, kind.transports);
    }

    public TransportList with(Kind... kinds) {
        TransportList wider = this;
        for (Kind kind : kinds) {
            wider = wider.excludes(kind) ? wider.adding(kind) : wider;
        }
        return wider;
    }

    private TransportList adding(Kind kind) {
        List<String> names = new ArrayList<>(names());
        names.remove("");
        if (isNegated()) {
            names.removeIf(name -> !Collections.disjoint(transports(name), kind.transports));
            return new TransportList(names.isEmpty() ? "all" : "^" + String.join(",", names));
        }
        names.add(kind.alias);
        return new TransportList(String.join(",", names));
    }

    public Change change() {
        return new Change.ListEdit(VARIABLE, value, "all");
    }

    /** As the cause of a fault, if the rank's list leaves out this kind. */
    public static Optional<Cause> leavingOut(RankFacts rank, Kind kind) {
        return of(rank).excludes(kind)
                ? Optional.of(new Cause(quote(rank) + " leaves it out", of(rank).allowing(kind)))
                : Optional.empty();
    }

    public Fix allowing(Kind... kinds) {
        return Fix.of(with(kinds).change());
    }

    TransportList withoutSingleCopy() {
        if (value.equals("all") || isNegated()) {
            return new TransportList(isNegated() ? value + ",cma" : "^cma");
        }
        return new TransportList(names().stream()
                .filter(name -> !name.equals("cma"))
                .map(name -> name.matches("sm|shm") ? "mm" : name)
                .collect(Collectors.joining(",")));
    }
}
