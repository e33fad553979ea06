package dev.gatun.solver.rank.job;

import java.util.Optional;

/** Makes the Vector API available under plain {@code java -jar}, whose manifest cannot add an incubating module. */
public final class VectorSupport {
    private static final String MODULE = "jdk.incubator.vector";

    private VectorSupport() {}

    /** Whether all ranks will use vectors. {@code -Dgatun.cpu.sweep} overrides the workload's wish. */
    public static boolean agree(Team team, boolean worthwhile) {
        boolean wanted = switch (System.getProperty("gatun.cpu.sweep", "")) {
            case "vector" -> true;
            case "scalar" -> false;
            default -> worthwhile;
        };
        Optional<String> obstacle = wanted ? obstacle() : Optional.empty();
        boolean agreed = team.all(wanted && obstacle.isEmpty());
        if (wanted && !agreed) {
            team.console().warn(obstacle.orElse("some ranks lack the Vector API, so the CPU sweep is scalar"));
        }
        return agreed;
    }

    /** Loads the module if need be. Returns what to tell the user if it cannot be had. */
    public static Optional<String> obstacle() {
        if (ModuleLayer.boot().findModule(MODULE).isPresent()) {
            return Optional.empty();
        }
        try {
            Class.forName("jdk.internal.module.Modules")
                    .getMethod("loadModule", String.class)
                    .invoke(null, MODULE);
            return Optional.empty();
        } catch (ReflectiveOperationException e) {
            return Optional.of("the Vector API is not available, so the CPU sweep is scalar and several times slower;"
                    + " use a Java that has " + MODULE + ", and start it with --add-modules " + MODULE);
        }
    }
}
