package dev.gatun.solver.diagnosis.faults.gpu;

import static dev.gatun.solver.diagnosis.evidence.Severity.ERROR;
import static dev.gatun.solver.diagnosis.evidence.Severity.NOTE;
import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.Linking;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.evidence.Request;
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
import dev.gatun.solver.diagnosis.fix.Want;
import dev.gatun.solver.diagnosis.platform.Apptainer;
import dev.gatun.solver.diagnosis.platform.Platform;
import dev.gatun.solver.diagnosis.platform.Platforms;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A rank that should have a GPU can use none. */
@AutoService(Fault.class)
@About(topic = About.Topic.GPU, tested = "real hardware (`--device gpu` with no GPU)", text = """
        The job has a GPU that the process cannot use, so all ranks run on the CPU: `libcuda.so.1: cannot open shared
        object file`, `no CUDA-capable device is detected`. Use `apptainer exec --nv` or `docker run --gpus all`. A
        node with no NVIDIA driver has this only under `--device gpu`. In a script that does not show whose GPUs they
        are, it is a note.
        """)
@Examples("""
        no-gpu; cuda.driver= -> error | the scheduler gave the job a GPU | --nv
        no-gpu; no-slurm -> error | driver lists 2 GPUs | CUDA_VISIBLE_DEVICES
        facts.3.cuda.chosen=; facts.3.cuda.obstacle='busy' -> error | other ranks have a GPU | srun
        script module load cuda~srun apptainer exec a.sif app -> warning | has no --nv | apptainer exec --nv
        cpu-job -> quiet
        no-gpu; asked.device='cpu' -> quiet
        no-gpu; no-slurm; env.CUDA_VISIBLE_DEVICES='' -> quiet
        script module load rocm~srun apptainer exec a.sif app -> quiet
        watched; cuda.used=false -> quiet
        """)
public final class GpuNotVisible extends Fault {

    /** {@code why} it should have one. */
    record Lack(RankFacts rank, String why) {
        String obstacle() {
            return rank.cuda().obstacle().orElse("").replace('\n', ' ');
        }
    }

    static final String VISIBLE = "CUDA_VISIBLE_DEVICES";

    public GpuNotVisible() {
        super("gpu-not-visible", Need.GPU);
    }

    @Override
    public List<String> variables() {
        return List.of(VISIBLE, "NVIDIA_VISIBLE_DEVICES");
    }

    @Override
    public List<Evidence.Source> judgesAlone() {
        return List.of(Evidence.Source.REQUEST);
    }

    @Override
    public void check(Evidence job, Findings found) {
        for (Lack lack : lacks(job)) {
            if (!found.has(DriverTooOld.class, lack.rank()) && !found.has(GpuUnusable.class, lack.rank())) {
                found.add(
                        ERROR,
                        lack.rank(),
                        lack.why() + ", but the process can use none: " + lack.obstacle(),
                        fix(lack.rank().cuda()));
            }
        }
        if (job.ranks().isEmpty() && job.usesGpus() && hidesDriver(job.request().orElseThrow())) {
            boolean nvidia = job.request().get().gpus() == Request.Gpus.NVIDIA;
            found.add(
                    nvidia ? WARNING : NOTE,
                    "the job has GPUs, but its container has no --nv, so "
                            + (nvidia ? "" : "if they are NVIDIA's ")
                            + "it cannot use them unless the site's apptainer.conf always adds that",
                    Fix.of(Want.NVIDIA_DRIVER.ask()));
        }
    }

    private static boolean hidesDriver(Request request) {
        // The other runtimes bring the driver by the site's own settings.
        return request.commands().stream()
                        .flatMap(command -> Platforms.called(command).stream())
                        .anyMatch(Apptainer.class::isInstance)
                && request.container()
                        .filter(own -> Stream.of("nv", "nvccli", "rocm").noneMatch(own.options()::containsKey))
                        .isPresent()
                && Stream.of("APPTAINER_NV", "SINGULARITY_NV").noneMatch(request.variables()::containsKey);
    }

    private static Fix fix(RankFacts.Cuda cuda) {
        if (!cuda.isPresent()) {
            return Fix.of(Want.PARTITION.ask("OTHER"))
                    .noting("one with NVIDIA's GPUs, since this node has no driver for any; or --device cpu");
        }
        return cuda.driver().isEmpty()
                ? Fix.of(Want.NVIDIA_DRIVER.ask())
                : Fix.of(Want.GPUS_PER_NODE.ask("N")).noting("and check nvidia-smi and CUDA_VISIBLE_DEVICES there");
    }

    static List<Lack> lacks(Evidence job) {

        boolean demanded = job.asked().device().equals("gpu");
        String why = demanded ? "--device gpu was given" : job.usesGpus() ? "other ranks have a GPU" : "";
        return job.ranks().stream()
                .filter(rank -> !job.asked().device().equals("cpu")
                        && rank.cuda().chosen().isEmpty()
                        && rank.cuda().wasAsked())
                .filter(rank -> demanded || rank.program().map(Linking::cuda).orElse(true))
                .map(rank -> new Lack(rank, why.isEmpty() ? given(rank) : why))
                .filter(lack -> !lack.why().isEmpty())
                .toList();
    }

    /** Empty if nothing shows that it was given one of NVIDIA's. */
    private static String given(RankFacts rank) {
        if (rank.isInJob()) {
            // On a GPU node, a job that asked for none was given none.
            boolean given = rank.count(Platform.Meaning.GPUS_ON_NODE).orElse(0) > 0
                    || Platforms.values(Platform.Meaning.GPU_LIST, rank.start().environment())
                            .anyMatch(list -> !list.isEmpty());
            return given && rank.cuda().isPresent() ? "the scheduler gave the job a GPU" : "";
        }
        boolean hidden = rank.variable(VISIBLE)
                .filter(List.of("", "-1", "NoDevFiles")::contains)
                .isPresent();
        return rank.cuda().installed() > 0 && !hidden
                ? "the kernel's driver lists " + Text.count(rank.cuda().installed(), "GPU")
                : "";
    }

    @Override
    public List<Symptom> symptoms() {
        return List.of(Symptom.error(
                "the process sees no GPU: the job asked for none, CUDA_VISIBLE_DEVICES hides them, or the container has no --nv",
                Fix.of(Want.GPUS_PER_NODE.ask("N"), Want.NVIDIA_DRIVER.ask()),
                "no CUDA-capable device is detected",
                "cudaErrorNoDevice",
                "CUDA_ERROR_NO_DEVICE",
                "libcuda.so.1: cannot open shared object file",
                "Found no NVIDIA driver on your system",
                // TensorFlow says so whenever it runs on CPUs.
                "!failed call to cuInit",
                "!dso_loader"));
    }

    @Override
    public List<Remedy> remedies(Evidence job, List<Found> own) {
        List<Remedy> remedies = new ArrayList<>();
        if (!job.usesGpus()
                && job.ranks().stream()
                        .anyMatch(rank -> rank.program().filter(Linking::cuda).isPresent())) {
            remedies.add(Remedy.of("the container has no --nv", Want.NVIDIA_DRIVER.ask()));
            // A scheduler's own setting says which GPUs are this job's.
            Optional<String> visible = job.ranks().getFirst().variable(VISIBLE);
            if (visible.isPresent() && !job.platforms().launchDirectly() && !job.isAllocated()) {
                remedies.add(Remedy.of(VISIBLE + "=" + visible.get() + " hides the GPUs", Change.unset(VISIBLE)));
            }
        }
        return remedies;
    }
}
