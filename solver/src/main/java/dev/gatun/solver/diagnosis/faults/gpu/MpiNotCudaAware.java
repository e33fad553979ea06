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
import dev.gatun.solver.diagnosis.faults.Found;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.faults.Remedy;
import dev.gatun.solver.diagnosis.fix.Change;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.layer.MpiLayer;
import java.util.List;
import java.util.Optional;

/** MPI does not take device pointers. */
@AutoService(Fault.class)
@About(topic = About.Topic.GPU, tested = "real hardware (H100)", text = """
        MPI was built without CUDA or has it switched off, and a device pointer gives `Signal: Segmentation fault
        (11)` with `Invalid permissions`. Load a CUDA build, and set `OMPI_MCA_opal_cuda_support=1`; that setting
        aborts any other build, so the fix tests for one first.
        """)
@Examples("""
        cray; mpi.claims_cuda=false -> error | switched off | export MPICH_GPU_SUPPORT_ENABLED=1
        mpi.claims_cuda=false -> error | MPIX_Query_cuda_support | opal_cuda_support=1
        script export MPICH_GPU_SUPPORT_ENABLED=0~srun ./app -> error | switches MPI's support off | libmpi_gtl
        watched; env.MPIR_CVAR_ENABLE_GPU='0' -> error | switches MPI's support off | MPIR_CVAR_ENABLE_GPU=1
        cpu-job; mpi.claims_cuda=false -> quiet
        mpi.claims_cuda=; env.MPICH_GPU_SUPPORT_ENABLED='0' -> quiet
        """)
public final class MpiNotCudaAware extends Fault {

    private static final String CRASH = ", so a device pointer would crash it";
    private static final String OPEN_MPI = "OMPI_MCA_opal_cuda_support";
    private static final String MPICH = "MPIR_CVAR_ENABLE_GPU";
    private static final String CRAY = "MPICH_GPU_SUPPORT_ENABLED";
    private static final List<String> SWITCHES = List.of(OPEN_MPI, MPICH, CRAY, "I_MPI_OFFLOAD", "MV2_USE_CUDA");

    public MpiNotCudaAware() {
        super("mpi-not-cuda-aware", "staged", Need.MPI, Need.PEERS, Need.GPU);
    }

    @Override
    public List<Evidence.Source> judgesAlone() {
        return List.of(Evidence.Source.REQUEST);
    }

    @Override
    public void check(Evidence job, Findings found) {
        for (RankFacts rank : job.ranksUnlessStarting()) {
            Optional<Boolean> claim = rank.mpi().flatMap(RankFacts.Mpi::claimsCuda);
            // Gatun's own ranks know their MPI, so they go by its answer alone.
            if (rank.cuda().isUsed()
                    && claim.isEmpty()
                    && !(rank.cuda().wasAsked() && rank.mpi().isPresent())) {
                SWITCHES.stream()
                        .filter(name -> rank.variable(name)
                                .filter(value -> value.matches("0|false"))
                                .isPresent())
                        .filter(name -> name.equals(OPEN_MPI) ? MpiLayer.mayBeOpenMpi(job) : MpiLayer.mayBeMpich(job))
                        .findFirst()
                        .ifPresent(name -> found.add(
                                ERROR,
                                rank,
                                "the job has GPUs, but " + name + " switches MPI's support off" + CRASH,
                                switchingOn(name)));
            } else if (rank.cuda().isUsed() && !claim.orElse(true)) {
                RankFacts.Mpi mpi = rank.mpi().orElseThrow();
                String lack = mpi.isCray()
                        ? " has its support for GPU memory switched off"
                        : " says that it does not support CUDA (MPIX_Query_cuda_support)";
                found.add(ERROR, rank, mpi.version() + lack + CRASH, fix(rank, mpi));
            }
        }
    }

    private static Fix fix(RankFacts rank, RankFacts.Mpi mpi) {
        String name = mpi.isOpenMpi() ? OPEN_MPI : MPICH;
        if (mpi.isCray()) {
            return Fix.set(CRAY, "1");
        }
        return rank.variable(name).orElse("").matches("1|true")
                ? Fix.manual("module load MPI", "one that was built with CUDA: " + name + " is on already")
                : switchingOn(name);
    }

    /** Open MPI, Cray MPICH and MVAPICH abort if they are asked for a support that they lack. */
    private static Fix switchingOn(String name) {
        Fix fix = Fix.set(name, "1").noting("if it was built with CUDA; otherwise load an MPI that was");
        return switch (name) {
            case OPEN_MPI -> fix.onlyIf("ompi_info --parsable --all | grep -q built_with_cuda_support:value:true");
            case CRAY -> fix.onlyIf("ldd ./program | grep -q libmpi_gtl");
            case "MV2_USE_CUDA" -> fix.onlyIf("mpiname -a | grep -q enable-cuda");
            default -> fix;
        };
    }

    @Override
    public List<Symptom> symptoms() {
        return List.of(
                Symptom.error(
                                "MPI took GPU memory for host memory, if the program hands it device pointers",
                                switchingOn(OPEN_MPI),
                                "Signal code: Invalid permissions",
                                "process_vm_readv: Bad address")
                        .onlyWhere(Symptom.Scope.CUDA_IN_USE),
                Symptom.error(
                        "Cray MPICH needs its GPU library linked in",
                        Fix.manual("module load craype-accel-nvidia80", "then link again"),
                        "GPU_SUPPORT_ENABLED is requested, but GTL library is not linked"));
    }

    @Override
    public List<Remedy> remedies(Evidence job, List<Found> own) {
        return job.usesGpus()
                ? List.of(Remedy.of(
                        "MPI's support for GPU memory is switched off",
                        SWITCHES.stream().map(name -> Change.set(name, "1")).toList()))
                : List.of();
    }
}
