package dev.gatun.solver.run;

import dev.gatun.solver.host.Cgroups;
import dev.gatun.solver.host.Host;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gives each rank as many threads as it has cores to itself: ranks with no binding divide the node. */
final class CoreShare {
    record Binding(String host, List<Integer> cpus, List<Cgroups.Limit> quotas) {}

    record Threads(List<Integer> byRank) {}

    private CoreShare() {}

    static int threads(Team team) {
        var mine = new Binding(
                Host.name(), Host.allowedCpus(), Cgroups.ofThisProcess().cpu());
        List<Binding> all = team.gather(mine, Binding.class);
        return team.fromRoot(Threads.class, () -> new Threads(divide(all)))
                .byRank()
                .get(team.rank());
    }

    static List<Integer> divide(List<Binding> ranks) {
        Map<String, Integer> sharers = new HashMap<>();
        for (Binding rank : ranks) {
            rank.cpus().forEach(cpu -> sharers.merge(rank.host() + " cpu " + cpu, 1, Integer::sum));
            rank.quotas().forEach(quota -> sharers.merge(rank.host() + " quota " + quota.id(), 1, Integer::sum));
        }
        return ranks.stream()
                .map(rank -> {
                    double cores = rank.cpus().stream()
                            .mapToDouble(cpu -> 1.0 / sharers.getOrDefault(rank.host() + " cpu " + cpu, 1))
                            .sum();
                    for (Cgroups.Limit quota : rank.quotas()) {
                        cores = Math.min(
                                cores, quota.amount() / sharers.getOrDefault(rank.host() + " quota " + quota.id(), 1));
                    }
                    return Math.max(1, (int) (cores + 1e-6));
                })
                .toList();
    }
}
