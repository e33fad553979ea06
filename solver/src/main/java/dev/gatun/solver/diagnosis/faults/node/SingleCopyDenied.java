package dev.gatun.solver.diagnosis.faults.node;

import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.mpi.Launch;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.evidence.Symptom;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Found;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.faults.Remedies;
import dev.gatun.solver.diagnosis.faults.Remedy;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.layer.ComponentList;
import dev.gatun.solver.diagnosis.layer.MpiLayer;
import dev.gatun.solver.diagnosis.layer.TransportList;
import java.util.List;
import java.util.Optional;

/** The kernel will not let one rank read another's memory, which is how large messages cross a node. */
@AutoService(Fault.class)
@About(topic = About.Topic.CONTAINER, tested = "real hardware", text = """
        A seccomp profile forbids `process_vm_readv`: `Read -1, expected 1048576, errno = 1`. Set
        `OMPI_MCA_btl_vader_single_copy_mechanism=none`, or in Open MPI 5 `OMPI_MCA_smsc=^cma`.
        """)
@Examples("""
        ethernet; ob1; node.single_copy=false -> warning | seccomp | mechanism=none
        node.single_copy=false -> quiet
        """)
public final class SingleCopyDenied extends Fault {

    private static final String CAUSE =
            "process_vm_readv is forbidden here, as by a container's seccomp profile, so MPI's single-copy transfers within a node fail";
    private static final Fix OFF = Fix.of(MpiLayer.NO_SINGLE_COPY).noting("or: docker run --cap-add SYS_PTRACE");

    public SingleCopyDenied() {
        super("single-copy-denied", Need.MPI, Need.NEIGHBOURS);
    }

    @Override
    public void check(Evidence job, Findings found) {
        for (RankFacts rank : job.ranks()) {
            // UCX tries the call before it relies on it. Open MPI's own shared memory does not.
            boolean relied = rank.mpi()
                    .map(RankFacts.Mpi::usesOb1)
                    .orElse(rank.start().launcher() != Launch.Launcher.HYDRA
                            && !rank.variable(ComponentList.PML).equals(Optional.of("ucx")));
            if (isDenied(rank) && relied && job.localRanks(rank) > 1 && !isOff(rank)) {
                found.add(WARNING, rank, CAUSE, OFF);
            }
        }
    }

    private static boolean isDenied(RankFacts rank) {
        return !rank.node().singleCopy().orElse(true);
    }

    static boolean isOff(RankFacts rank) {
        return !rank.variable("OMPI_MCA_btl_vader_single_copy_mechanism")
                        .orElse("cma")
                        .equals("cma")
                || ComponentList.of(rank, "OMPI_MCA_smsc").excludes("cma")
                || TransportList.of(rank).excludes(TransportList.Kind.SINGLE_COPY);
    }

    @Override
    public List<Symptom> symptoms() {
        return List.of(Symptom.warning(
                "one rank may not read another's memory: a seccomp profile, ptrace_scope, or a namespace for each rank",
                OFF.noting("and leave cma out of UCX_TLS; " + OFF.comment()),
                "Read -1, expected",
                "Wrote -1, expected",
                // EFAULT: the buffer is bad, not the permission.
                "!errno = 14",
                "process_vm_readv*Operation not permitted",
                "process_vm_writev*Operation not permitted",
                "process_vm_readv*No such process",
                "Linux kernel CMA support was requested via the"));
    }

    @Override
    public List<Remedy> remedies(Evidence job, List<Found> own) {
        boolean denied = job.ranks().stream().anyMatch(SingleCopyDenied::isDenied);
        return job.sharesNodes()
                ? List.of(Remedies.withoutSingleCopy(
                        job, denied ? CAUSE : "MPI's single-copy transfers within a node fail"))
                : List.of();
    }
}
