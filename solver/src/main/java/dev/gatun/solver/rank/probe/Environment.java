package dev.gatun.solver.rank.probe;

import dev.gatun.solver.diagnosis.faults.Faults;
import dev.gatun.solver.diagnosis.layer.Layers;
import dev.gatun.solver.diagnosis.platform.Platforms;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The variables that a report may hold. Reports get pasted into tickets, so anything not listed is left out. */
public final class Environment {
    /** Besides those that the layers, the platforms and the faults name. */
    private static final Set<String> NAMES = Set.of("GATUN_LIBUCP", "GATUN_UCX_INSPECT");

    private static final int MAX_VALUE_LENGTH = 500;

    private Environment() {}

    public static Map<String, String> allowed(Map<String, String> environment) {
        Map<String, String> allowed = new TreeMap<>();
        environment.forEach((name, value) -> {
            if (NAMES.contains(name)
                    || Faults.read(name)
                    || Platforms.isReported(name)
                    || (Layers.isReported(name) && Secrets.isRead(name))) {
                allowed.put(name, value.substring(0, Math.min(value.length(), MAX_VALUE_LENGTH)));
            }
        });
        return allowed;
    }
}
