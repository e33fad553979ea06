package dev.gatun.solver.diagnosis.faults.launch;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.Symptom;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Found;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.faults.Remedy;
import dev.gatun.solver.diagnosis.faults.script.ScriptSlots;
import dev.gatun.solver.diagnosis.fix.Change;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.fix.Want;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The line asks for more ranks than the launcher believes there is room for. */
@AutoService(Fault.class)
@About(topic = About.Topic.LAUNCH, isOutside = true, tested = "real hardware", text = """
        `There are not enough slots available`, `More processors requested than permitted`. Give each host its count,
        or `--oversubscribe`. In a script, a launch line takes more nodes, tasks, cores or GPUs than the directives
        ask for.
        """)
@Examples("""
        batch -N2 --ntasks-per-node=4~mpirun -np 16 ./app -> warning | 16 tasks, but the job asks for 8 | ask for more
        batch -N2~srun -N4 ./app -> warning | 4 nodes | ask for more
        batch -N1 -n 8 --gres=gpu:4~srun --gpus-per-task=1 ./app -> warning | 8 GPUs a node | ask for more
        batch -N2 --ntasks-per-node=4~srun -n $SLURM_NTASKS ./app -> quiet
        log There are not enough slots available in the system to satisfy the 4 -> error | one slot | --oversubscribe
        log node1: slots=4 max_slots=0 slots_inuse=0 state=UP -> quiet
        """)
public final class TooFewSlots extends Fault {

    private static final String CAUSE = "the line asks for more ranks or cores than the launcher counts on its hosts";

    public TooFewSlots() {
        super("too-few-slots", Need.LINE);
    }

    @Override
    public List<Evidence.Source> judgesAlone() {
        return List.of(Evidence.Source.SCRIPT);
    }

    @Override
    public void check(Evidence job, Findings found) {
        job.script().ifPresent(script -> ScriptSlots.check(script, found));
    }

    @Override
    public List<Symptom> symptoms() {
        return List.of(
                Symptom.error(
                        CAUSE + "; a host that is named with no count has one slot",
                        Fix.manual(
                                "mpirun --oversubscribe ...",
                                "if ranks may share cores; otherwise start fewer, give each host its count as in --host HOST:4, or in Slurm ask for more --ntasks"),
                        "There are not enough slots available in the system",
                        "All nodes which are allocated for this job are already filled",
                        "has requested more processes than the ppr for"),
                Symptom.error(
                        CAUSE,
                        Fix.manual("srun --ntasks=N --cpus-per-task=C ...", "within what the job or the nodes have"),
                        "More processors requested than permitted",
                        "Requested node configuration is not available",
                        "Only allocated * nodes asked for"));
    }

    @Override
    public List<Remedy> remedies(Evidence job, List<Found> own) {
        if (!job.ranks().isEmpty()
                || job.ending() == Evidence.Ending.HUNG
                || job.option("oversubscribe").isPresent()
                || job.logged(DaemonUnreachable.HOST_FILE_UNREADABLE)
                || job.logged(DaemonUnreachable.HOST_FILE_MISSING)) {
            return List.of();
        }
        List<Remedy> remedies = new ArrayList<>();
        List<String> hosts = List.of(job.option("hosts").orElse(":").split(",", -1));
        Optional<Integer> tasks =
                job.request().flatMap(request -> request.size().tasks());
        if (tasks.isPresent() && hosts.stream().noneMatch(host -> host.contains(":"))) {
            String slots = ":" + Math.ceilDiv(tasks.get(), hosts.size());
            Change counted = Want.HOSTS.ask(String.join(slots + ",", hosts) + slots);
            remedies.add(Remedy.of("a host that is named with no count has one slot", counted));
        }
        remedies.add(Remedy.of(CAUSE + ": it counts cores, not hardware threads", Want.HARDWARE_THREADS.ask()));
        remedies.add(Remedy.of(CAUSE, Want.OVERSUBSCRIBE.ask())
                .costing("ranks take turns on a core, if there really are fewer cores than ranks"));
        return remedies;
    }
}
