package dev.gatun.solver.diagnosis.faults.gpu;

import static dev.gatun.solver.diagnosis.evidence.Severity.ERROR;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.evidence.Symptom;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.layer.TransportList;
import dev.gatun.solver.diagnosis.layer.UcxLayer;
import java.util.List;

/** MPI's UCX takes GPU memory for host memory. */
@AutoService(Fault.class)
@About(topic = About.Topic.GPU, tested = "real hardware (H100)", text = """
        MPI may say that it is CUDA-aware, but its UCX takes GPU memory for host memory: `Caught signal 11
        (Segmentation fault: invalid permissions for mapped object`. Either `UCX_TLS` leaves out `cuda_copy`, and the
        fix is the whole corrected value, or UCX's CUDA module did not load.
        """)
@Examples("""
        mpi.ucx.knows_cuda=false; mpi.ucx.tls='self,sm,rc' -> error | from ucx.conf | export UCX_TLS=self,sm,rc,cuda_copy,cuda_ipc
        mpi.ucx.knows_cuda=false; mpi.ucx.tls='^cuda,tcp' -> error | leaves out | export UCX_TLS=^tcp
        mpi.ucx.knows_cuda=false; mpi.libraries=['libuct_ib'] -> error | has not loaded libuct_cuda | ucx_info
        script export UCX_TLS=self,sm,rc~srun ./app -> error | UCX_TLS=self,sm,rc leaves | export UCX_TLS=self,sm,rc,cuda_copy,cuda_ipc
        script export APPTAINERENV_UCX_TLS=rc,sm~srun apptainer exec --nv a.sif app -> error | leaves | export APPTAINERENV_UCX_TLS=rc,sm,cuda_copy
        watched; mpi.ucx.tls='self,sm,rc' -> error | leaves out | UCX_TLS=self,sm,rc,cuda_copy
        cpu-job; mpi.ucx.knows_cuda=false -> quiet
        mpi.ucx.tls='self,sm' -> quiet
        watched; cuda.used=false; mpi.ucx.tls='self,sm,rc' -> quiet
        """)
public final class UcxNoCuda extends Fault {

    private static final Fix ASK_UCX = Fix.manual(
            "UCX_MODULE_LOG_LEVEL=info ucx_info -d | grep -i cuda", "shows why; then load a UCX built with CUDA");

    public UcxNoCuda() {
        super("ucx-no-cuda", "staged", Need.MPI, Need.PEERS, Need.GPU, Need.UCX);
    }

    @Override
    public List<Evidence.Source> judgesAlone() {
        return List.of(Evidence.Source.REQUEST);
    }

    @Override
    public void check(Evidence job, Findings found) {
        for (RankFacts rank : job.ranksUnlessStarting()) {
            TransportList tls = TransportList.of(rank);
            boolean leftOut = tls.excludes(TransportList.Kind.CUDA_COPY);
            if (!rank.cuda().isUsed()
                    || !UcxLayer.mayBeUsed(job, rank)
                    || rank.ucx().flatMap(RankFacts.Ucx::knowsCuda).orElse(!leftOut)) {
                continue;
            }
            String lead = "MPI's UCX takes GPU memory for host memory, so a device pointer would crash it"
                    + (rank.mpi().flatMap(RankFacts.Mpi::claimsCuda).orElse(false)
                            ? ", though MPI says it is CUDA-aware: "
                            : ": ");
            if (leftOut) {
                Fix fix = tls.allowing(TransportList.Kind.CUDA_COPY, TransportList.Kind.CUDA_IPC);
                found.add(ERROR, rank, lead + TransportList.quote(rank) + " leaves out the CUDA transports", fix);
            } else if (rank.hasLoaded("libuct_cuda")) {
                found.add(ERROR, rank, lead + "its CUDA module found no device", ASK_UCX);
            } else {
                found.add(ERROR, rank, lead + rank.ucx().orElseThrow().path() + " has not loaded libuct_cuda", ASK_UCX);
            }
        }
    }

    @Override
    public List<Symptom> symptoms() {
        return List.of(Symptom.error(
                        "UCX took GPU memory for host memory, if the program hands MPI device pointers: UCX_TLS leaves out cuda_copy, or this UCX has no CUDA module",
                        Fix.unset("UCX_TLS")
                                .noting(
                                        "or add cuda_copy,cuda_ipc to its list; ucx_info -d | grep cuda must show them"),
                        "Segmentation fault: invalid permissions for mapped object",
                        "cannot find remote protocol for*cuda")
                .onlyWhere(Symptom.Scope.CUDA_IN_USE));
    }
}
