package dev.gatun.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.ArrayList;
import java.util.List;

/** A real two-node Slurm that lives as long as one command, in network namespaces of its own. */
public final class Slurm {
    private Slurm() {}

    public static Command run(List<String> program) {
        assumeTrue(
                System.getProperty("user.name").equals("root") || System.getenv("CI") != null,
                "the test cluster needs root");
        List<String> words = new ArrayList<>(
                List.of(Project.ROOT.resolve("scripts/slurm/test-cluster").toString()));
        words.addAll(program);
        return Command.of(words)
                .unset("UCX_NET_DEVICES")
                .unset("OMPI_MCA_btl_tcp_if_include")
                .unset("OMPI_MCA_oob_tcp_if_include")
                .unset("HYDRA_IFACE");
    }

    /** Two ranks on each of the two nodes. */
    public static Command srun(String mpi, List<String> program) {
        List<String> words = new ArrayList<>(List.of("srun", "--nodes=2", "--ntasks=4", "--time=2", "--mpi=" + mpi));
        words.addAll(program);
        return run(words);
    }
}
