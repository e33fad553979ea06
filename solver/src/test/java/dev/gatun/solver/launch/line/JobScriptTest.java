package dev.gatun.solver.launch.line;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.faults.Diagnosis;
import dev.gatun.solver.diagnosis.report.Finding;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobScriptTest {
    private static final String GPU_JOB =
            "#!/bin/bash\n#SBATCH --nodes=2 --ntasks-per-node=4\n#SBATCH --gres=gpu:4  # a node\n\n";

    private static String findings(String script) {
        return JobScript.read(new ScriptText(script)).stream()
                .flatMap(
                        step -> new Diagnosis(Evidence.NONE.with(step.request())).verdict(Set.of()).findings().stream())
                .filter(Finding::counts)
                .map(Finding::id)
                .collect(Collectors.joining(" "));
    }

    /** A tilde ends a line. */
    @ParameterizedTest
    @CsvSource(delimiter = '!', quoteCharacter = '%', textBlock = """
            export UCX_TLS=self,sm,rc~srun ./app                                           ! ucx-no-cuda
            T="self,sm"~export UCX_TLS=${T},rc~srun \\~  ./app >log 2>&1                   ! ucx-no-cuda
            UCX_TLS=self,sm,rc srun ./app                                                  ! ucx-no-cuda
            time mpirun -x UCX_TLS=self,sm,rc "$APP"                                       ! ucx-no-cuda
            export APPTAINERENV_UCX_TLS=rc,sm~srun apptainer exec --nv a.sif app           ! ucx-no-cuda
            export SINGULARITYENV_UCX_TLS=rc,sm~srun singularity exec --nv a.sif app       ! ucx-no-cuda
            export UCX_TLS=self,sm,rc,cuda_copy~srun ./app                                 ! no-cuda-ipc
            srun apptainer exec --nv --cleanenv a.sif app                                  ! singleton-ranks
            RUN="apptainer exec --nv -e a.sif"~srun $RUN app                               ! singleton-ranks
            srun ./bind.sh apptainer run --nv --cleanenv a.sif                             ! singleton-ranks
            M=$(which mpirun)~perf stat $M apptainer exec --nv -e a.sif app                ! singleton-ranks
            srun bash -l -c 'cd /w; apptainer exec --nv --cleanenv a.sif app'              ! singleton-ranks
            declare -x UCX_TLS=rc,sm~ibrun ./app                                           ! ucx-no-cuda
            echo srun -n 8 mpirun~srun apptainer exec --nv -e a.sif cut $SLURM_PROCID      !
            srun apptainer exec a.sif prepare~srun apptainer exec --nv a.sif app           !
            srun -n 8 mpirun ./app                                                         ! singleton-ranks
            module load cuda~srun apptainer exec a.sif app                                 ! gpu-not-visible
            srun apptainer exec a.sif app                                                  !
            module load rocm~export UCX_TLS=rc,sm~srun apptainer exec a.sif app            !
            export UCX_TLS=rc,sm,rocm~srun ./app                                           !
            srun apptainer exec --nv --pid a.sif app                                       ! pid-namespace-split
            srun --gpus-per-task=1 ./app                                                   !
            export UCX_TLS=self,sm,cuda~srun ./app                                         ! no-transport
            export UCX_NET_DEVICES=lo~srun ./app                                           ! net-device-missing
            export UCX_TLS=self,tcp,cuda~srun ./app                                        ! tcp-within-node
            mpirun --mca pml ob1 --mca btl self,tcp ./app                                  ! tcp-within-node
            export OMPI_MCA_pml=ob1 UCX_TLS=rc~srun ./app                                  ! ucx-not-used
            export MPICH_GPU_SUPPORT_ENABLED=0~srun ./app                                  ! mpi-not-cuda-aware
            export UCX_TLS=self,sm,rc,cuda~srun apptainer exec --nv a.sif app              !
            UCX_TLS=self,sm,rc~srun ./app                                                  !
            export UCX_TLS=$UCX_TLS,rc~srun ./app                                          !
            export UCX_TLS=$(cat tls)~srun ./app                                           !
            if [ -n "$X" ]; then export UCX_TLS=rc; fi~srun ./app                          !
            test -e x && export UCX_TLS=rc~srun ./app                                      !
            f() { export UCX_TLS=rc; }~srun ./app                                          !
            export UCX_TLS=rc~unset UCX_TLS~srun ./app                                     !
            srun ./app~export UCX_TLS=rc                                                   !
            cat <<EOF~export UCX_TLS=rc~EOF~srun ./app # srun -n 8 mpirun                  !
            export UCX_TLS=rc~srun -n 1 ./prepare                                          !
            apptainer exec --nv --cleanenv a.sif mpirun ./app                              !
            srun --gpus-per-task=1 --gpu-bind=none ./app                                   !
            """)
    void appliesTheRulesToWhatItShows(String body, String expected) {
        assertThat(findings(GPU_JOB + body.replace('~', '\n'))).isEqualTo(Objects.requireNonNullElse(expected, ""));
    }

    @Test
    void noGpuRuleAppliesToAJobThatAsksForNone() {
        assertThat(
                        findings(
                                "#!/bin/bash\n#SBATCH -N 2\nexport UCX_TLS=self,sm,rc\n#SBATCH --gpus=2\nsrun apptainer exec a.sif app"))
                .isEmpty();
    }

    @Test
    void anAmdMachineHearsNothingOfNv() {
        assertThat(JobScript.read(new ScriptText(
                        GPU_JOB + "export CUDA_HOME=\nsrun singularity exec pytorch_rocm.sif python train.py")))
                .singleElement()
                .satisfies(step -> assertThat(new Diagnosis(Evidence.NONE.with(step.request()))
                                .verdict(Set.of())
                                .findings())
                        .isEmpty());
    }

    @Test
    void aDefinitionFileIsReadForWhatItsContainerRuns() {
        String start = "Bootstrap: docker\nFrom: nvidia/cuda:12.4.1-devel-ubuntu22.04\n\n";
        assertThat(findings(start + "%environment\n    export UCX_TLS=self,sm,rc\n"))
                .isEqualTo("ucx-no-cuda");
        assertThat(findings(start + "%post\n    export UCX_TLS=self,sm,rc\n")).isEmpty();
    }

    @Test
    void aScriptAsPeopleSaveItGivesTheCleanOnesResult() {
        String clean = GPU_JOB + "export UCX_TLS=\"self,sm,rc\"\nsrun \\\n  ./app\n";
        for (String saved : List.of(
                clean.replace("\n", "\r\n"),
                clean.replace('\n', '\r'),
                clean.replace(' ', '\u00A0'),
                "\uFEFF" + clean,
                clean.replace("=\"", "=\u201C").replace("\"", "\u201D"),
                clean.replace("\n", " \n"),
                clean.replace(' ', '\t'))) {
            assertThat(JobScript.read(new ScriptText(saved)))
                    .singleElement()
                    .extracting(JobScript.Step::request)
                    .isEqualTo(JobScript.read(new ScriptText(clean)).getFirst().request());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '!', quoteCharacter = '%', textBlock = """
            export A=b; exec "$@"             ! true
            A=b numactl -C 0 $*               ! true
            case $R in 0) exec "${@}" ;; esac ! true
            ./solver "$@"                     ! false
            run() { "$@"; }; run ./solver     ! false
            set -- ./solver; exec "$@"        ! false
            echo "$@"                         ! false
            """)
    void tellsAWrapperFromAScriptThatHoldsTheProgram(String script, boolean wraps) {
        assertThat(new RankScript(script).isWrapper()).isEqualTo(wraps);
    }

    @Property(seed = "14", tries = 3000, shrinking = ShrinkingMode.OFF)
    void anyTextIsReadAndPointsOnlyAtItsOwnLines(@ForAll long seed) {
        List<String> pieces = List.of(
                "\n",
                "\n",
                " ",
                " ",
                "\r",
                "\\",
                "'",
                "\"",
                "`",
                "$",
                "${",
                "$(",
                "(",
                ")",
                "}",
                "<<",
                ">",
                "&",
                "|",
                ";",
                "#",
                "=",
                "\0",
                "#SBATCH ",
                "srun ",
                "mpirun ",
                "apptainer ",
                "exec ",
                "export ",
                "if ",
                "fi",
                "A",
                "$A",
                "UCX_TLS=",
                "-n",
                "-N",
                "99999999999",
                "--mca ",
                ":",
                "bash -c ",
                "Bootstrap:",
                "%runscript",
                "^",
                ",");
        Random random = new Random(seed);
        String text = random.ints(random.nextInt(40), 0, pieces.size())
                .mapToObj(pieces::get)
                .collect(Collectors.joining());
        assertThat(JobScript.read(new ScriptText(text))).isNotEmpty().allSatisfy(step -> {
            assertThat(step.line().number()).isBetween(0, (int) text.lines().count());
            assertThat(step.line().shown()).doesNotContain("\0");
            assertThat(new Diagnosis(Evidence.NONE.with(step.request()))
                            .verdict(Set.of())
                            .findings())
                    .noneMatch(finding -> (finding.evidence() + finding.fix()).contains("\0"));
        });
    }
}
