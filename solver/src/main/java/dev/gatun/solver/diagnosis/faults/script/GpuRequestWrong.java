package dev.gatun.solver.diagnosis.faults.script;

import static dev.gatun.solver.diagnosis.evidence.Severity.ERROR;
import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.base.text.Text;
import dev.gatun.solver.diagnosis.evidence.Resources;
import dev.gatun.solver.diagnosis.evidence.Script;
import dev.gatun.solver.diagnosis.evidence.Script.Command;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.fix.Fix;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The script uses other GPUs than those that it asks for. */
@AutoService(Fault.class)
@About(topic = About.Topic.SCRIPT, isOutside = true, tested = "written facts only", text = """
        A job in a GPU partition uses GPUs and asks for none; torchrun or `CUDA_VISIBLE_DEVICES` counts on more than
        it asks for; or a container has `--nv` where the directives name an AMD GPU, or `--rocm` where they name
        NVIDIA's.
        """)
@Examples("""
    batch -p gpu~srun apptainer exec --nv a.sif app -> warning | asks for none | --gpus-per-node=
    batch -N1 --gres=gpu:2~torchrun --nproc-per-node 4 a.py -> error | 4 processes | --nproc-per-node=2
    batch -N1 --gres=gpu:2~export CUDA_VISIBLE_DEVICES=0,1,2,3~srun ./app -> warning | names 4 GPUs | unset CUDA_VISIBLE_DEVICES
    batch --gres=gpu:mi250:8~srun apptainer exec --nv a.sif app -> warning | AMD's | --rocm
    batch --gres=gpu:a100:4~srun apptainer exec --rocm a.sif app -> warning | NVIDIA's | --nv
    batch -p gpu --exclusive~srun apptainer exec --nv a.sif app -> quiet
    batch -N1 --gres=gpu:a100:4~srun apptainer exec --nv a.sif torchrun --nproc-per-node 4 a.py -> quiet
    """)
public final class GpuRequestWrong extends ScriptFault {

    private static final String VISIBLE = "CUDA_VISIBLE_DEVICES";
    private static final Pattern GPU_WORD = Pattern.compile(
            "--nv|--rocm|nsys|ncu|rocprof\\w*|pmemd\\.cuda.*|(--device=)?cuda(:\\d)?|gpu|--(use.)?gpus?(=\\d+)?|\\w+_(gpu|cuda)(\\.\\w+)?");

    public GpuRequestWrong() {
        super("gpu-request-wrong");
    }

    @Override
    void check(Script script, Findings found) {
        Resources asked = script.asked();
        long gpus = asked.gpusPerNode().orElse(Long.MAX_VALUE);
        for (Command command : script.work()) {
            Resources step = command.launcher().isPresent() ? command.step() : asked;
            // Where whole nodes are given, or a feature brings GPUs, nobody has to ask.
            if (script.isForSlurm()
                    && !asked.asksForGpus()
                    && !step.asksForGpus()
                    && !asked.has("exclusive", "constraint")
                    && asked.text("partition").contains("gpu")
                    && usesGpus(command)) {
                found.addAt(
                        WARNING,
                        command.line(),
                        "this uses GPUs, but the job asks for none, and at most sites the partition alone gives none",
                        edit("add #SBATCH --gpus-per-node=N"));
            }
            Torchrun.of(command)
                    .flatMap(Torchrun::processes)
                    .filter(each -> each > gpus)
                    .ifPresent(each -> found.addAt(
                            ERROR,
                            command.line(),
                            "torchrun starts " + each + " processes on a node that gives the job "
                                    + Text.count(gpus, "GPU"),
                            edit("give it --nproc-per-node=" + gpus + ", or ask for more")));
            script.setting(VISIBLE, command)
                    .filter(list -> list.value().matches("[\\d,]+") && !asked.has("exclusive"))
                    .ifPresent(list -> {
                        long named = Stream.of(list.value().split(",", -1))
                                .distinct()
                                .count();
                        if (named > gpus) {
                            found.addAt(
                                    WARNING,
                                    list.line(),
                                    VISIBLE + " names " + named + " GPUs, but the job has " + gpus + " a node",
                                    Fix.unset(VISIBLE).noting("take it out: the scheduler sets it"));
                        }
                    });
            boolean nv = command.words().contains("--nv");
            if (script.make() != Script.Make.UNKNOWN
                    && nv != command.words().contains("--rocm")
                    && nv == (script.make() == Script.Make.AMD)) {
                found.addAt(
                        WARNING,
                        command.line(),
                        "the job asks for " + (nv ? "AMD's" : "NVIDIA's")
                                + " GPUs, but the container is given the other maker's driver",
                        edit(nv ? "write --rocm for --nv" : "write --nv for --rocm"));
            }
        }
    }

    private static boolean usesGpus(Command command) {
        return Torchrun.of(command).isPresent() || command.hasWord(GPU_WORD);
    }
}
