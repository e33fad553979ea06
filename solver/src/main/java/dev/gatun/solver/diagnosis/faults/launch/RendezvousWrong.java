package dev.gatun.solver.diagnosis.faults.launch;

import static dev.gatun.solver.diagnosis.evidence.Severity.ERROR;

import com.google.auto.service.AutoService;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.evidence.Conditions;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.evidence.Rendezvous;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Found;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.faults.Remedies;
import dev.gatun.solver.diagnosis.faults.Remedy;
import dev.gatun.solver.diagnosis.faults.script.ScriptRendezvous;
import dev.gatun.solver.diagnosis.faults.script.WorkRepeated;
import dev.gatun.solver.diagnosis.fix.Cause;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.fix.Want;
import java.util.List;
import java.util.Optional;

/** PyTorch's processes cannot all meet. */
@AutoService(Fault.class)
@About(topic = About.Topic.SCRIPT, isOutside = true, tested = "real hardware", text = """
        In a job of several nodes, `MASTER_ADDR` or torchrun's endpoint is `localhost` or is missing; torchrun's
        `--nnodes` or `WORLD_SIZE` differs from what is started; every node has the same `--node-rank`; or torchrun
        has no launcher. `doctor` also finds an address that no rank listens at, a port in use, and ranks that never
        start.
        """)
@Examples("""
    batch -N2 --ntasks-per-node=4~export MASTER_ADDR=127.0.0.1~srun python a.py -> error | own node | scontrol show hostnames
    batch -N2~srun torchrun --nnodes=2 --rdzv_backend=c10d --rdzv_endpoint=localhost:29500 a.py -> error | own node | scontrol
    batch -N2~srun torchrun --nnodes=2 a.py -> error | own node | scontrol
    batch -N2~srun torchrun --standalone a.py -> warning | on its own | --nnodes=2
    batch -N2~srun torchrun --nnodes=4 --rdzv_backend=c10d --rdzv_endpoint=$H a.py -> error | waits for 4 | --nnodes=2
    batch -N2~torchrun --nnodes=2 --rdzv_backend=c10d --rdzv_endpoint=$H a.py -> error | waits for 2 | srun
    batch -N2~srun torchrun --nnodes=2 --node_rank=0 --master_addr=$H a.py -> error | same number | c10d
    batch -N2 --ntasks-per-node=4~export WORLD_SIZE=4~srun python a.py -> error | 8 tasks | WORLD_SIZE=8
    batch -N1 --ntasks-per-node=4~export MASTER_ADDR=localhost~srun python a.py -> quiet
    batch -N2~export MASTER_ADDR=$(hostname)~srun torchrun --nnodes=$SLURM_NNODES --rdzv_backend=c10d --rdzv_endpoint=$MASTER_ADDR:1 a.py -> quiet
    meeting options; conditions.rendezvous.place='unresolved' -> error | n0 cannot look up the rendezvous's address, n0 | --master_addr=n0
    meeting variables; conditions.rendezvous.address='localhost'; conditions.rendezvous.place='loopback' -> error | its own node | export MASTER_ADDR=n0
    meeting endpoint; conditions.rendezvous.address='login'; conditions.rendezvous.place='elsewhere' -> error | is not n0 | --rdzv_endpoint=n0:29500
    meeting options; facts.0.conditions.rendezvous.free_port=29501 -> error | port 29500 is taken on n0 | --master_port=29501
    meeting code; conditions.rendezvous.least=8; conditions.rendezvous.most=8 -> error | waits for 8 ranks, but 4 tasks | start 8
    meeting options; conditions.rendezvous.least=1; conditions.rendezvous.most=1 -> error | takes at most 1 node, but 4 copies | --nnodes=4
    meeting options; conditions.rendezvous.number=0 -> error | the same number | each its own
    meeting options -> quiet
    meeting options; facts.0.conditions.rendezvous.free_port=29501; ending='ran' -> quiet
    """)
public final class RendezvousWrong extends Fault {
    private static final String IN_A_SCRIPT =
            "in a batch script, the first node is $(scontrol show hostnames \"$SLURM_JOB_NODELIST\" | head -n 1)";

    public RendezvousWrong() {
        super("rendezvous-wrong", Need.LINE);
    }

    @Override
    public List<String> variables() {
        return List.of("WORLD_SIZE", "MASTER_ADDR", "MASTER_PORT");
    }

    @Override
    public List<Evidence.Source> judgesAlone() {
        return List.of(Evidence.Source.SCRIPT);
    }

    @Override
    public void check(Evidence job, Findings found) {
        job.script().ifPresent(script -> ScriptRendezvous.check(script, found));
        List<RankFacts> tasks = tasks(job);
        if (!tasks.isEmpty() && !found.has(WorkRepeated.class)) {
            miscount(tasks)
                    .or(() -> misplaced(tasks))
                    .ifPresent(cause ->
                            found.addOnHosts(ERROR, List.of(server(tasks).host()), cause.evidence(), cause.fix()));
        }
    }

    /** Of a job that fails, if none went unheard. */
    private static List<RankFacts> tasks(Evidence job) {
        List<RankFacts> tasks = job.fails() ? job.tasksThatMeet() : List.of();
        return tasks.stream().anyMatch(task -> task.start().tasks().orElse(0) > tasks.size()) ? List.of() : tasks;
    }

    private static Rendezvous of(RankFacts task) {
        return task.rendezvous().orElseThrow();
    }

    /** Number 0 serves the others. Where they have no numbers, whichever finds the address to be its own does. */
    private static RankFacts server(List<RankFacts> tasks) {
        return tasks.stream()
                .filter(task -> of(task).number().map(number -> number == 0).orElse(of(task).isOnItsNode()))
                .findFirst()
                .orElse(tasks.getFirst());
    }

    private static Optional<Cause> miscount(List<RankFacts> tasks) {
        Rendezvous first = of(tasks.getFirst());
        int count = tasks.size();
        int least = first.least().orElse(count);
        int most = first.most().orElse(count);
        String started = ", but "
                + (first.isByLauncher()
                        ? (count == 1 ? "1 copy" : count + " copies") + " of its launcher"
                        : Text.count(count, "task"))
                + (count == 1 ? " was" : " were") + " started";
        String unit = first.isByLauncher() ? "node" : "rank";
        if (count < least || count > most) {
            String more = "or start " + (count < least ? least : most) + ", as by the job's --nodes and --ntasks";
            return Optional.of(new Cause(
                    "the rendezvous "
                            + (count < least
                                    ? "waits for " + Text.count(least, unit)
                                    : "takes at most " + Text.count(most, unit))
                            + started,
                    switch (first.source()) {
                        case OPTIONS, ENDPOINT ->
                            Fix.of(Want.WORKER_NODES.ask(count))
                                    .noting(
                                            count > 1 && most == 1
                                                    ? "with the first node as the rendezvous, and no --standalone"
                                                    : more);
                        case VARIABLES ->
                            Fix.set("WORLD_SIZE", Integer.toString(count)).noting(more);
                        case CODE -> Fix.of().noting("have the program take its world size from the launcher, " + more);
                    }));
        }
        boolean repeated = first.number().isPresent()
                && tasks.stream().map(task -> of(task).number()).distinct().count() < count;
        return !repeated
                ? Optional.empty()
                : Optional.of(new Cause(
                        "several tasks come to the rendezvous with the same number",
                        Fix.of()
                                .noting("give each its own, as by $SLURM_PROCID in a shell that srun starts"
                                        + (first.isByLauncher()
                                                ? ", or use --rdzv_backend=c10d with --rdzv_endpoint"
                                                : ""))));
    }

    private static Optional<Cause> misplaced(List<RankFacts> tasks) {
        RankFacts server = server(tasks);
        Rendezvous own = of(server);
        String address = own.address().orElse("");
        Optional<String> why = Optional.empty();
        Optional<RankFacts> lost = tasks.stream()
                .filter(task -> of(task).place() == Rendezvous.Place.UNRESOLVED)
                .findFirst();
        if (lost.isPresent()) {
            why = Optional.of(lost.get().host() + " cannot look up the rendezvous's address, " + address);
        } else if (tasks.stream()
                        .filter(task -> of(task).isOnItsNode())
                        .map(RankFacts::host)
                        .distinct()
                        .count()
                > 1) {
            why = Optional.of("the rendezvous is at " + address + ", so each task looks for it on its own node");
        } else if (own.place() == Rendezvous.Place.ELSEWHERE) {
            why = Optional.of("the rendezvous is at " + address + ", which is not " + server.host()
                    + ", the node that is to serve it");
        } else if (tasks.stream().map(task -> of(task).address()).distinct().count() > 1) {
            why = Optional.of("the tasks are given different addresses for the rendezvous");
        }
        if (why.isPresent()) {
            // Its name may be what the others cannot look up.
            String host = address.equals(server.host()) ? addressOf(server) : server.host();
            return Optional.of(new Cause(
                    why.get(),
                    moved(own, host, own.port().orElse(0)).and(Fix.of().noting(IN_A_SCRIPT))));
        }
        return own.freePort()
                .map(port -> new Cause(
                        "the rendezvous's port " + own.port().orElseThrow() + " is taken on " + server.host()
                                + ", as by another job",
                        moved(own, address, port)));
    }

    private static String addressOf(RankFacts task) {
        return task.conditions().orElseThrow().interfaces().stream()
                .filter(one -> !one.name().equals("lo")
                        && !Remedies.BRIDGE.matcher(one.name()).matches())
                .map(Conditions.Interface::address)
                .findFirst()
                .orElse(task.host());
    }

    private static Fix moved(Rendezvous from, String host, int port) {
        boolean samePort = from.port().orElse(0) == port;
        return switch (from.source()) {
            case OPTIONS -> Fix.of(samePort ? Want.RENDEZVOUS_HOST.ask(host) : Want.RENDEZVOUS_PORT.ask(port));
            case ENDPOINT -> Fix.of(Want.RENDEZVOUS.ask(host + ":" + port));
            case VARIABLES -> samePort ? Fix.set("MASTER_ADDR", host) : Fix.set("MASTER_PORT", Integer.toString(port));
            case CODE -> Fix.of().noting("change it in the program, to " + (samePort ? host : "port " + port));
        };
    }

    /** With another count it would be another job, and a trial cannot edit the program. */
    @Override
    public boolean endsSearch(Evidence job) {
        List<RankFacts> tasks = tasks(job);
        return !tasks.isEmpty()
                && (miscount(tasks).isPresent()
                        || misplaced(tasks)
                                .filter(cause -> cause.fix().changes().isEmpty())
                                .isPresent());
    }

    @Override
    public List<Remedy> remedies(Evidence job, List<Found> own) {
        List<RankFacts> tasks = tasks(job);
        return tasks.isEmpty()
                ? List.of()
                : misplaced(tasks).stream()
                        .map(cause -> Remedy.of(
                                cause.evidence()
                                        + (cause.fix().comment().isEmpty()
                                                ? ""
                                                : "; " + cause.fix().comment()),
                                cause.fix().changes()))
                        .toList();
    }
}
