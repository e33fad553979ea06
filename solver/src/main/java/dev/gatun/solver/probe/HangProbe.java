package dev.gatun.solver.probe;

import dev.gatun.mpi.Launch;
import dev.gatun.os.SharedLibrary;
import dev.gatun.solver.Waits;
import dev.gatun.solver.host.Host;
import dev.gatun.solver.host.SystemFiles;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Looks for why a call is stuck, from /proc alone: MPI cannot be asked. */
public final class HangProbe {
    private HangProbe() {}

    public static String likelyCause(Waits.Call call) {
        return Guard.or(Optional.<String>empty(), HangProbe::amongLocalRanks).orElseGet(() -> {
            if (call.name().startsWith("MPI_Init")) {
                return "a task has not started or never calls MPI_Init, the launcher does not suit this MPI (srun --mpi=), or the nodes cannot reach each other";
            }
            if (call.peer().isEmpty() && SharedLibrary.findLoaded("libhcoll.").isPresent()) {
                return "hcoll-enabled: export OMPI_MCA_coll_hcoll_enable=0";
            }
            return (call.peer().isPresent() ? "that rank" : "another rank")
                    + " is suspended, slow or itself waiting, or MPI chose a network that does not reach it (UCX_NET_DEVICES, OMPI_MCA_btl_tcp_if_include)";
        });
    }

    private static Optional<String> amongLocalRanks() {
        List<Long> relatives = Launch.launcherProcess().or(HangProbe::slurmStep).stream()
                .flatMap(ProcessHandle::descendants)
                .map(ProcessHandle::pid)
                .toList();
        for (long pid : relatives) {
            if (SystemFiles.field(Path.of("/proc/" + pid + "/status"), "State:")
                    .filter(state -> state.contains("stop"))
                    .isPresent()) {
                Launch launch = Launch.of(environment(pid));
                String who = launch.launcher() == Launch.Launcher.NONE ? "a task" : "rank " + launch.rank();
                return Optional.of(who + " (pid " + pid + ") is stopped, by a signal or a debugger");
            }
        }
        String mine = Host.namespace("self", "user");
        boolean split = relatives.stream()
                .anyMatch(pid ->
                        SystemFiles.text(Path.of("/proc/" + pid + "/comm")).equals("java")
                                && !Host.namespace(Long.toString(pid), "user").equals(mine));
        return Optional.of("user-namespace-split: apptainer exec --sharens").filter(_ -> split);
    }

    private static Optional<ProcessHandle> slurmStep() {
        Optional<ProcessHandle> ancestor = ProcessHandle.current().parent();
        while (ancestor.isPresent()
                && !SystemFiles.text(Path.of("/proc/" + ancestor.get().pid() + "/comm"))
                        .equals("slurmstepd")) {
            ancestor = ancestor.get().parent();
        }
        return ancestor;
    }

    private static Map<String, String> environment(long pid) {
        return Arrays.stream(
                        SystemFiles.text(Path.of("/proc/" + pid + "/environ")).split("\0", -1))
                .map(entry -> entry.split("=", 2))
                .filter(parts -> parts.length == 2)
                .collect(Collectors.toMap(parts -> parts[0], parts -> parts[1], (first, _) -> first));
    }
}
