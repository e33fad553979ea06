package dev.gatun.solver.diagnosis.faults.gpu;

import static dev.gatun.solver.diagnosis.evidence.Severity.ERROR;
import static dev.gatun.solver.diagnosis.evidence.Severity.NOTE;
import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;
import static dev.gatun.solver.diagnosis.faults.gpu.GpuNotVisible.VISIBLE;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Faults;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.faults.script.ScriptGpus;
import dev.gatun.solver.diagnosis.fix.Change;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.fix.Want;
import dev.gatun.solver.diagnosis.platform.Platform;
import dev.gatun.solver.diagnosis.platform.Platforms;
import java.util.List;
import java.util.stream.Collectors;

/** Several ranks take turns on one GPU. */
@AutoService(Fault.class)
@About(topic = About.Topic.GPU, tested = "real hardware (the note)", text = """
        Several ranks use one GPU, told by its UUID. It is a warning if others of the job's are idle, and otherwise a
        note. In a script, `CUDA_VISIBLE_DEVICES` or its AMD twin names one GPU for all ranks. Other programs may run
        `out of memory`. Start one rank for each GPU, and let each see them all; under MIG, give each its own
        instance. With NCCL it is an error, `Duplicate GPU detected`: see [PyTorch](pytorch.md#the-rules).
        """)
@Examples("""
        batch -N2 --ntasks-per-node=8 --gres=gpu:8~export ROCR_VISIBLE_DEVICES=0~srun ./app -> warning | one of its 8 GPUs | unset ROCR_VISIBLE_DEVICES
        batch -N1 -n 2 --gres=gpu:2~CUDA_VISIBLE_DEVICES=0 ./a &~CUDA_VISIBLE_DEVICES=1 ./b &~wait -> quiet
        shared-gpu; env.SLURM_TRES_BIND='gres/gpu:map_gpu:0'; env.CUDA_VISIBLE_DEVICES='0' -> warning | 1 more | --gpu-bind=none
        facts.1.cuda.chosen='g0-0'; facts.1.cuda.visible.1.numa_node= -> warning | 1 more | unset CUDA_VISIBLE_DEVICES
        own-gpu-only; env.SLURM_GPUS_ON_NODE='1'; cuda.chosen='g'; cuda.visible.0.uuid='g' -> note | take turns | --ntasks-per-node=1
        own-gpu-only; cuda.visible.0.pci='0'; env.CUDA_VISIBLE_DEVICES='$L' -> quiet
        """)
public final class GpuShared extends Fault {

    public GpuShared() {
        super("gpu-shared", Need.NEIGHBOURS, Need.GPU);
    }

    @Override
    public List<Evidence.Source> judgesAlone() {
        return List.of(Evidence.Source.SCRIPT);
    }

    @Override
    public void check(Evidence job, Findings found) {
        job.script().ifPresent(script -> ScriptGpus.check(script, found));
        for (List<RankFacts> node : job.nodes()) {
            var byGpu = node.stream()
                    .filter(rank -> rank.cuda().chosen().isPresent())
                    .collect(Collectors.groupingBy(rank -> rank.cuda().chosen()));
            long visible = node.stream()
                    .flatMap(rank -> rank.cuda().visible().stream())
                    .map(RankFacts.Gpu::uuid)
                    .distinct()
                    .count();
            RankFacts first = node.getFirst();
            long given = isMig(first)
                    ? first.variable(VISIBLE).orElse("").split(",", -1).length
                    : first.count(Platform.Meaning.GPUS_ON_NODE).orElse(0);
            long idle = Math.max(visible, given) - byGpu.size();
            for (List<RankFacts> ranks : byGpu.values()) {
                if (ranks.size() > 1 && endsSearch(job)) {
                    Want fewer =
                            job.platforms().anyCan(Want.WORKERS_PER_NODE) ? Want.WORKERS_PER_NODE : Want.RANKS_PER_NODE;
                    found.add(
                            ERROR,
                            ranks,
                            ranks.size() + " ranks took one GPU, which NCCL refuses",
                            idle > 0
                                    ? spread(job, first)
                                            .noting(
                                                    "and have each rank pick a GPU by its local rank, as by torch.cuda.set_device")
                                    : Fix.of(fewer.ask(byGpu.size()))
                                            .noting("one rank for each GPU, or ask for more GPUs"));
                } else if (ranks.size() > 1 && idle > 0) {
                    found.add(
                            WARNING,
                            ranks,
                            ranks.size() + " ranks take turns on one "
                                    + (isMig(first) ? "MIG instance, since a process sees only the first" : "GPU")
                                    + ", with " + idle + " more of the job's idle on that node",
                            spread(job, first));
                } else if (ranks.size() > 1) {
                    found.add(
                            NOTE,
                            ranks,
                            ranks.size() + " ranks take turns on one GPU, so their times say nothing of several GPUs",
                            Fix.of(Want.RANKS_PER_NODE.ask(byGpu.size())).noting("one rank for each GPU"));
                }
            }
        }
    }

    /** Only NCCL says so in a log. */
    @Override
    public boolean endsSearch(Evidence job) {
        return job.fails()
                && job.log().stream()
                        .flatMap(log -> log.sightings().stream())
                        .anyMatch(sighting -> sighting.isFatalCause()
                                && Faults.of(sighting.symptom()).equals(this));
    }

    /** No setting lets one MIG instance open another's memory. */
    static boolean isMig(RankFacts rank) {
        return rank.variable(VISIBLE).orElse("").startsWith("MIG-")
                || rank.cuda().gpu().filter(gpu -> gpu.name().contains(" MIG ")).isPresent();
    }

    private static Fix spread(Evidence job, RankFacts rank) {
        boolean assigns = job.platforms().launcherCan(Want.GPU_PER_RANK);
        if (isMig(rank)) {
            return assigns
                    ? Fix.of(Want.GPU_PER_RANK.ask()).noting("an instance for each rank")
                    : Fix.manual(
                            "mpirun -n 1 env CUDA_VISIBLE_DEVICES=FIRST ... : -n 1 env CUDA_VISIBLE_DEVICES=SECOND ...",
                            "an instance for each rank; nvidia-smi -L lists them");
        }
        // The launcher would set the variable again.
        boolean bound = assigns
                && Platforms.values(Platform.Meaning.GPU_BINDING, rank.start().environment())
                        .anyMatch(binding -> !binding.contains("none"));
        return Fix.of(bound ? Want.ALL_GPUS_VISIBLE.ask() : Change.unset(VISIBLE))
                .noting("each rank then picks a GPU by its local rank");
    }
}
