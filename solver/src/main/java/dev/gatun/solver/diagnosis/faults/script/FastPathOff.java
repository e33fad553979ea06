package dev.gatun.solver.diagnosis.faults.script;

import static dev.gatun.solver.diagnosis.evidence.Severity.ERROR;
import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.Linking;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.evidence.Script;
import dev.gatun.solver.diagnosis.evidence.Script.Command;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A setting keeps a collective library or MPI off the fast links. */
@AutoService(Fault.class)
@About(topic = About.Topic.SCRIPT, isOutside = true, tested = "written facts only", text = """
        Between nodes: `NCCL_IB_DISABLE=1` with no sign of libfabric, `NCCL_NET=Socket`, `NCCL_NET_GDR_LEVEL=0`,
        `NCCL_SOCKET_IFNAME=lo` or `I_MPI_FABRICS=shm:tcp`. Between a node's GPUs: `NCCL_P2P_DISABLE=1` or
        `NCCL_SHM_DISABLE=1`. If the hardware needs the setting, name this finding in `--ignore`.
        """)
@Examples("""
    batch -N2 --gres=gpu:4~export NCCL_IB_DISABLE=1~srun ./app -> warning | InfiniBand | unset NCCL_IB_DISABLE
    batch -N1 --gres=gpu:4~export NCCL_P2P_DISABLE=1~srun ./app -> warning | NVLink | unset NCCL_P2P_DISABLE
    batch -N2 --gres=gpu:4~export NCCL_SOCKET_IFNAME=lo~srun ./app -> error | no other node | unset NCCL_SOCKET_IFNAME
    batch -N2~export I_MPI_FABRICS=shm:tcp~mpirun ./app -> warning | TCP | unset I_MPI_FABRICS
    nccl IB; env.NCCL_P2P_DISABLE='1' -> warning | NVLink | unset NCCL_P2P_DISABLE
    env.NCCL_P2P_DISABLE='1' -> quiet
    batch -N1 --gres=gpu:4~export NCCL_IB_DISABLE=1 NCCL_SOCKET_IFNAME=lo~srun ./app -> quiet
    batch -N2 --gres=gpu:4~export NCCL_IB_DISABLE=1 FI_PROVIDER=efa~srun ./app -> quiet
    batch -N1 --gres=gpu:1~export NCCL_P2P_DISABLE=1~srun ./app -> quiet
    """)
public final class FastPathOff extends ScriptFault {

    private static final String TCP = "leaves only TCP between nodes, which is slow if they have a faster network";
    private static final Costly VERBS =
            new Costly("NCCL_IB_DISABLE", "1", "keeps NCCL off InfiniBand and RoCE, so it falls back to TCP");
    private static final Costly LOOPBACK =
            new Costly("NCCL_SOCKET_IFNAME", "=?lo", "names the loopback interface, which reaches no other node");
    private static final List<Costly> BETWEEN_NODES = List.of(
            new Costly("NCCL_NET", "socket", TCP),
            new Costly("I_MPI_FABRICS", "(shm:)?tcp", TCP),
            new Costly("NCCL_NET_GDR_LEVEL", "0|LOC", "has NCCL copy all that it sends through host memory"));
    private static final List<Costly> WITHIN_NODE = List.of(
            new Costly("NCCL_P2P_DISABLE", "1", "keeps NCCL off NVLink and other direct paths between a node's GPUs"),
            new Costly(
                    "NCCL_SHM_DISABLE",
                    "1",
                    "sends through the network whatever cannot go straight between a node's GPUs"));

    public FastPathOff() {
        super("fast-path-off");
    }

    @Override
    public List<String> variables() {
        return Stream.of(List.of(VERBS, LOOPBACK), BETWEEN_NODES, WITHIN_NODE)
                .flatMap(List::stream)
                .map(Costly::name)
                .toList();
    }

    @Override
    public void check(Evidence job, Findings found) {
        super.check(job, found);
        if (!job.uses(Linking.Use.NCCL) || job.fails()) {
            return;
        }
        for (List<RankFacts> node : job.nodes()) {
            if (node.stream()
                            .flatMap(rank -> rank.cuda().chosen().stream())
                            .distinct()
                            .count()
                    > 1) {
                node.forEach(rank -> WITHIN_NODE.forEach(costly -> costly.report(rank, found)));
            }
        }
    }

    @Override
    void check(Script script, Findings found) {
        // On Slingshot and EFA, NCCL goes through a plug-in.
        boolean plugin = script.mentioned().keySet().stream()
                .anyMatch(name -> name.matches("FI_\\w+|NCCL_NET(_PLUGIN)?|OFI_NCCL\\w+"));
        Optional<Long> gpus =
                script.asked().gpusPerNode().or(() -> script.asked().count("gpus"));
        for (Command command : script.workWith(variables())) {
            if (Steps.leastNodes(script, command) > 1
                    || (script.asked().nodes().orElse(1L) > 1 && LauncherMissing.maySpread(command))
                    || command.launcher()
                            .filter(one -> script.asked().nodes().orElse(1L) > 1
                                    && !one.own().has("nodes")
                                    && one.own().tasks().isEmpty())
                            .isPresent()) {
                BETWEEN_NODES.forEach(costly -> costly.report(script, command, WARNING, found));
                LOOPBACK.report(script, command, ERROR, found);
                if (!plugin) {
                    VERBS.report(script, command, WARNING, found);
                }
            }
            if (gpus.or(() -> Torchrun.of(command).flatMap(Torchrun::processes)).orElse(1L) > 1) {
                WITHIN_NODE.forEach(costly -> costly.report(script, command, WARNING, found));
            }
        }
    }
}
