package dev.gatun.solver.diagnosis.faults.launch;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.Symptom;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Found;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.faults.Remedy;
import dev.gatun.solver.diagnosis.fix.Change;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.fix.Want;
import dev.gatun.solver.diagnosis.layer.MpiLayer;
import java.util.List;

/** The ranks cannot be bound as the line or the environment asks. */
@AutoService(Fault.class)
@About(topic = About.Topic.LAUNCH, isOutside = true, tested = "real hardware", text = """
        The binding does not fit the job's cores: `CPU binding outside of job step allocation`. Drop it, or use
        `--bind-to none`.
        """)
@Examples("""
        log srun: error: CPU binding outside of job step allocation, allocated CPUs are: 0x3. -> error | cannot be bound | --cpu-bind=none
        log [node1:77] MCW rank 0 bound to socket 0[core 0[hwt 0]]: [B/.] -> quiet
        """)
public final class BindingImpossible extends Fault {

    private static final String CAUSE = "the ranks cannot be bound as asked, on the cores that this job may use";

    public BindingImpossible() {
        super("binding-impossible", Need.LINE);
    }

    @Override
    public List<Symptom> symptoms() {
        return List.of(Symptom.error(
                CAUSE,
                Fix.of(Want.NO_BINDING.ask()).noting("then ask for a binding that fits"),
                "A request was made to bind*that would result in binding more",
                "A request was made to bind that would require binding",
                "Your job failed to map",
                "A request was made to bind a process, but at least one node does NOT",
                "A request for multiple cpus-per-proc was given",
                "tried to bind a new process, but something went wrong",
                "While computing bindings, we found no available cpus on",
                "CPU binding outside of job step allocation",
                "Unable to satisfy cpu bind request",
                "The rankfile that was used claimed that a host was either not"));
    }

    @Override
    public List<Remedy> remedies(Evidence job, List<Found> own) {
        Change loose = MpiLayer.mayBeIntelMpi(job) && !job.platforms().launchDirectly()
                ? Change.set("I_MPI_PIN", "0")
                : Want.NO_BINDING.ask();
        return job.ranks().isEmpty()
                ? List.of(Remedy.of(CAUSE, loose).costing("ranks are not pinned, so they may move between cores"))
                : List.of();
    }
}
