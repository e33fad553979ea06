package dev.gatun.solver.launch.agent;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The CPUs that a rank was given: all that its threads have had, since OpenMP binds each to a part of them. */
final class RankCpus {
    private final Set<Integer> known = new TreeSet<>();
    private List<Integer> ofFirstThread = List.of();

    /** Whether they have changed. As MPI starts, hwloc moves the first thread over the whole node, so its CPUs count only if they last. */
    boolean update(List<Integer> first, List<Integer> others, boolean hasMpi) {
        List<Integer> before = all();
        known.addAll(others);
        if (!hasMpi || first.equals(ofFirstThread)) {
            known.addAll(first);
        }
        ofFirstThread = first;
        return !all().equals(before);
    }

    List<Integer> all() {
        return known.isEmpty() ? ofFirstThread : List.copyOf(known);
    }
}
