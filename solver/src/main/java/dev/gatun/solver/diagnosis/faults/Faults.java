package dev.gatun.solver.diagnosis.faults;

import dev.gatun.solver.diagnosis.evidence.Symptom;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Every fault. A run loads only those that it has use for. */
public final class Faults {
    /** In the order in which equally grave ones are shown, and remedies that nothing points to are tried. */
    public static final List<IndexedFault> INDEX = IndexedFault.readAll();

    private static final Map<String, IndexedFault> BY_CLASS = new HashMap<>();
    private static final Set<String> VARIABLES = new HashSet<>();

    static {
        for (IndexedFault entry : INDEX) {
            BY_CLASS.put(entry.className, entry);
            VARIABLES.addAll(entry.variables);
        }
    }

    private Faults() {}

    public static List<Fault> all() {
        return INDEX.stream().map(IndexedFault::fault).toList();
    }

    public static List<String> ids() {
        return INDEX.stream().map(entry -> entry.id).toList();
    }

    public static Optional<Fault> named(String id) {
        return INDEX.stream().filter(entry -> entry.id.equals(id)).findFirst().map(IndexedFault::fault);
    }

    public static Fault of(Class<? extends Fault> kind) {
        return entry(kind).fault();
    }

    public static Fault of(Symptom symptom) {
        return entry(symptom).fault();
    }

    static IndexedFault entry(Class<? extends Fault> kind) {
        return Objects.requireNonNull(BY_CLASS.get(kind.getName()), kind.getName());
    }

    static IndexedFault entry(Symptom symptom) {
        return INDEX.stream().filter(entry -> entry.has(symptom)).findFirst().orElseThrow();
    }

    /** Whether some fault names it among its {@linkplain Fault#variables variables}. */
    public static boolean read(String variable) {
        return VARIABLES.contains(variable);
    }
}
