package dev.gatun.solver.diagnosis.faults.script;

import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Resources;
import dev.gatun.solver.diagnosis.evidence.Script;
import dev.gatun.solver.diagnosis.evidence.Script.Command;
import dev.gatun.solver.diagnosis.evidence.Script.Command.Trait;
import dev.gatun.solver.diagnosis.evidence.Script.Launcher;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** No launch line uses much of what the job asks for. */
@AutoService(Fault.class)
@About(topic = About.Topic.SCRIPT, isOutside = true, tested = "written facts only", text = """
        Every launch line leaves nodes idle, or uses at most half of the tasks; or torchrun starts fewer processes
        than a node has GPUs. Ranks with threads, a mapping of their own or a GPU each are taken as meant, and so are
        steps in a loop or in the background.
        """)
@Examples("""
    batch -N4 --ntasks-per-node=32~mpirun -np 8 ./app -> warning | 8 of the job's 128 tasks | take the count off
    batch -N4~srun -n 1 ./app -> warning | 1 of the job's 4 nodes | take the count off
    batch #PBS -l select=4:mpiprocs=8~mpiexec -n 8 ./app -> warning | 8 of the job's 32 | take the count off
    batch #BSUB -n 64~mpirun -np 4 ./app -> warning | 4 of the job's 64 | take the count off
    batch #flux: -N8~flux run -N2 ./app -> warning | 2 of the job's 8 nodes | --nodes=8
    batch -N1 --gres=gpu:4~torchrun --nproc_per_node=2 a.py -> warning | 2 of a node's 4 GPUs | --nproc-per-node=4
    batch -N4 --ntasks-per-node=32~export OMP_NUM_THREADS=16~mpirun -np 8 --map-by ppr:2:node ./app -> quiet
    batch -N4 --ntasks-per-node=32~srun -n 1 ./mesh~srun ./app -> quiet
    batch -N4~for i in 1 2 3 4; do srun -N1 -n1 ./app & done~wait -> quiet
    batch -N4~parallel -j 4 srun -N1 -n1 ./app ::: a b c d -> quiet
    batch -N4~seq 8 | xargs -P 4 -n 1 srun -N1 -n1 ./app -> quiet
    """)
public final class AllocationUnused extends ScriptFault {

    public AllocationUnused() {
        super("allocation-unused");
    }

    @Override
    void check(Script script, Findings found) {
        List<Command> launches = script.launches();
        // Steps in the background or in a loop may add up to the whole job.
        if (!launches.isEmpty()
                && launches.stream()
                        .allMatch(command -> !command.is(Trait.BACKGROUND)
                                && !command.is(Trait.NESTED)
                                && shortfall(script, command).isPresent())
                && script.work().stream().noneMatch(LauncherMissing::maySpread)) {
            Command largest = Collections.max(
                    launches,
                    Comparator.comparing(command -> command.step().tasks().orElse(0L)));
            boolean flux = largest.launcher().orElseThrow().name().equals("flux");
            found.addAt(
                    WARNING,
                    largest.line(),
                    "no launch line uses more than "
                            + shortfall(script, largest).orElseThrow() + ", and the rest stay idle",
                    edit((flux
                                    ? "give it --nodes=" + script.asked().text("nodes")
                                    : "take the count off the line, so that it follows the job's")
                            + ", or ask for less"));
        }
        List<Command> trainers = script.work().stream()
                .filter(command -> Torchrun.of(command).isPresent())
                .toList();
        if (trainers.size() == 1
                && !trainers.getFirst().is(Trait.BACKGROUND)
                && trainers.getFirst().step().tasksPerNode().orElse(1L) == 1) {
            long gpus = script.asked().gpusPerNode().orElse(0L);
            Torchrun.of(trainers.getFirst())
                    .flatMap(Torchrun::processes)
                    .filter(each -> each < gpus)
                    .ifPresent(each -> found.addAt(
                            WARNING,
                            trainers.getFirst().line(),
                            "torchrun starts processes for only " + each + " of a node's " + gpus + " GPUs",
                            edit("give it --nproc-per-node=" + gpus + ", unless each process drives several")));
        }
    }

    private static Optional<String> shortfall(Script script, Command command) {
        Launcher launcher = command.launcher().orElseThrow();
        Resources own = launcher.own();
        long nodes = script.asked().nodes().orElse(1L);
        long tasks = script.asked().tasks().orElse(0L);
        Optional<Long> ranks = own.count("n", "ntasks");
        long used = own.nodes().or(() -> ranks).orElse(nodes);
        // Fewer ranks with threads, or spread out for their memory, are meant so.
        boolean spread = own.has(
                        "cpus-per-task",
                        "depth",
                        "map-by",
                        "ppn",
                        "ntasks-per-node",
                        "nodes",
                        "npersocket",
                        "hostfile",
                        "rankfile")
                || (script.mentioned().containsKey("OMP_NUM_THREADS")
                        && Steps.number(script, "OMP_NUM_THREADS", command).orElse(2L) > 1)
                || ranks.equals(script.asked().gpusPerNode().map(gpus -> gpus * nodes));
        if (!spread && ranks.filter(count -> 2 * count <= tasks).isPresent()) {
            return Optional.of(ranks.get() + " of the job's " + tasks + " tasks");
        }
        return used < nodes ? Optional.of(used + " of the job's " + nodes + " nodes") : Optional.empty();
    }
}
