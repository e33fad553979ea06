package dev.gatun.solver.run;

import dev.gatun.cuda.Context;
import dev.gatun.solver.Failure;
import dev.gatun.solver.Text;
import dev.gatun.solver.host.Cgroups;
import dev.gatun.solver.host.Host;
import dev.gatun.solver.problem.Block;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Refuses a grid that will not fit, before the kernel's OOM killer ends the job without a word. */
final class MemoryBudget {
    /** What a rank still takes besides the field: compiled code, tiles, output buffers. */
    private static final long WORKING_BYTES = 64 << 20;

    /** A rank's claim on memory that it shares with every rank that names the same pool. */
    record Claim(String pool, String description, double needed, double available) {}

    record Claims(List<Claim> claims) {}

    private MemoryBudget() {}

    static void checkHost(Team team, Block block) {
        double needed = 2.0 * block.byteSize() + WORKING_BYTES;
        String host = Host.name();
        List<Claim> claims = new ArrayList<>();
        Host.availableMemory()
                .ifPresent(free -> claims.add(new Claim(host, "memory on " + host, needed, (double) free)));
        for (Cgroups.Limit limit : Cgroups.ofThisProcess().memory()) {
            String description = "memory in cgroup " + limit.name() + " on " + host;
            claims.add(new Claim(host + " cgroup " + limit.id(), description, needed, limit.amount()));
        }
        Host.availableAddressSpace()
                .ifPresent(free -> claims.add(new Claim(
                        "rank " + team.rank(), "address space (ulimit -v) on " + host, needed, (double) free)));
        check(team, block, claims);
    }

    static void checkGpu(Team team, Block block, Context context) {
        String description =
                "GPU memory on " + Host.name() + "'s " + context.device().name();
        double needed = 2.0 * block.byteSize() + WORKING_BYTES;
        check(team, block, List.of(new Claim(context.device().uuid().toString(), description, needed, (double)
                context.freeBytes())));
    }

    private static void check(Team team, Block block, List<Claim> mine) {
        List<Claims> all = team.gather(new Claims(mine), Claims.class);
        team.agreeTo(() -> requireRoom(
                block, all.stream().flatMap(rank -> rank.claims().stream()).toList()));
    }

    static void requireRoom(Block block, List<Claim> claims) {
        Map<String, Claim> pools = new LinkedHashMap<>();
        for (Claim claim : claims) {
            pools.merge(
                    claim.pool(),
                    claim,
                    (a, b) -> new Claim(
                            a.pool(),
                            a.description(),
                            a.needed() + b.needed(),
                            Math.min(a.available(), b.available())));
        }
        for (Claim pool : pools.values()) {
            if (pool.needed() > pool.available()) {
                throw Failure.badInput("a " + block.grid() + " grid needs "
                        + Text.bytes(pool.needed())
                        + " of " + pool.description() + ", but " + Text.bytes(pool.available())
                        + " is available: ask for more, spread it over more nodes, or make it smaller");
            }
        }
    }
}
