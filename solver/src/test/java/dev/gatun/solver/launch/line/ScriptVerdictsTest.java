package dev.gatun.solver.launch.line;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.solver.diagnosis.report.Finding;
import dev.gatun.solver.diagnosis.report.Verdict;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whole scripts. Each fault's examples have its own cases. */
class ScriptVerdictsTest {
    private static final String CROWDED =
            "#!/bin/bash\n#SBATCH --nodes=2 --ntasks-per-node=8\n#SBATCH -c 2 # each\n\nexport OMP_NUM_THREADS=8\nsrun \\\n  ./app\n";

    private static List<Verdict> verdicts(String text) {
        return ScriptVerdicts.of("job", new ScriptText(text), JobScript.read(new ScriptText(text)), Set.of());
    }

    /** As "id:line". */
    private static String found(String text) {
        return verdicts(text).stream()
                .flatMap(verdict -> verdict.findings().stream())
                .filter(Finding::counts)
                .map(finding ->
                        finding.id() + ":" + finding.quote().orElseThrow().split(":", 3)[1])
                .collect(Collectors.joining(" "));
    }

    /** A tilde ends a line, and the first is the script's second. */
    @ParameterizedTest
    @CsvSource(delimiter = '!', quoteCharacter = '^', textBlock = """
        ~#PBS -l select=2:ngpus=2:mpiprocs=2~export UCX_TLS=rc,sm~mpiexec ./app              ! ucx-no-cuda:5
        ~#PBS -l nodes=4:ppn=16,walltime=1:00:00~mpirun -np 16 ./app                        ! allocation-unused:4
        ~#PBS -l nodes=2:ppn=4~mpirun -np 16 ./app                                          ! too-few-slots:4
        ~#BSUB -n 8 -R "span[ptile=4]"~#BSUB -gpu "num=4"~export UCX_TLS=rc,sm~mpirun ./app ! ucx-no-cuda:6
        ~#FLUX: -N2 -n8 -g1~export CUDA_LAUNCH_BLOCKING=1~flux run -n8 ./app                ! debug-setting:4
        ~#SBATCH -N2~A=localhost~export MASTER_ADDR=$A~time srun python a.py                ! rendezvous-wrong:5
        ~#SBATCH -N2~srun bash -c "torchrun --nnodes 2 --node_rank $SLURM_NODEID --master_addr $H a.py" ! rank-expanded-early:4
        ~#SBATCH -n 4~srun ./a || exit 1~srun ./b > log 2>&1 &                              ! step-not-awaited:5
        ~#SBATCH -n 4~for i in 1 2; do~(cd $i; srun -n 2 ./a) &~done                        ! step-not-awaited:5
        ~#SBATCH -n 4~for i in 1 2; do~(cd $i; srun -n 2 ./a) &~done~wait                   !
        ~#SBATCH -N2 --ntasks-per-node=4~N=$((SLURM_NNODES * 8))~mpirun -np $N ./app        ! too-few-slots:5
        ~#SBATCH -n 4 -c 2~export OMP_NUM_THREADS=$(( $SLURM_CPUS_PER_TASK * 4 ))~srun ./a  ! threads-oversubscribed:4
        ~#SBATCH -n 4 -c 2~export OMP_NUM_THREADS=$((SLURM_CPUS_PER_TASK / 0))~srun ./a     !
        ~#SBATCH -n 4 -c 2~T=8~((T /= 4))~export OMP_NUM_THREADS=$T~srun ./a                !
        ~#SBATCH -n 4 -c 2~export OMP_NUM_THREADS=8~unset OMP_NUM_THREADS~srun ./a          !
        ~#SBATCH -n 4 -c 2~export OMP_NUM_THREADS=8~./mesh~OMP_NUM_THREADS=2 srun ./a       !
        ~#SBATCH -N2 --ntasks-per-node=4~srun $OPTIONS ./app~mpirun -n 1 ./a : -n 7 ./b     !
        ~#SBATCH -N2 -n8~export UCX_TLS=self,sm~srun -N1 -n4 ./a~srun -N2 -n4 ./a~srun -N2 -n8 ./a ! no-transport:6
        ~#SBATCH -N1~viewer -l srun -np 28                                                  !
        ~#SBATCH -p standard-g -G8~module load cuda~srun singularity exec a.sif app         !
        ~#SBATCH --gres=gpu:a100:1~CHIP_ID=1~srun singularity exec a.sif app                ! gpu-not-visible:5
        """)
    void namesEachMistakeWithItsLine(String body, String expected) {
        assertThat(found("#!/bin/bash\n" + body.replace('~', '\n')))
                .isEqualTo(Objects.requireNonNullElse(expected, ""));
    }

    @Test
    void aMistakeThatDiffersOnlyInItsFiguresIsSaidOnceWithItsOtherLines() {
        String sweep = IntStream.rangeClosed(3, 16)
                .mapToObj(tasks -> "srun -n " + tasks + " ./app\n")
                .collect(Collectors.joining());

        assertThat(verdicts("#!/bin/bash\n#SBATCH -N1 -n4\n" + sweep + "srun -N2 -n2 ./app\n")
                        .getFirst()
                        .findings())
                .extracting(finding -> finding.quote().orElseThrow() + " | " + finding.evidence())
                .containsExactly(
                        "job:5: srun -n 5 ./app | the line takes 5 tasks, but the job asks for 4, so it is refused or crowds its cores (likewise lines 6-16)",
                        "job:17: srun -N2 -n2 ./app | the line takes 2 nodes, but the job asks for 1, so it is refused or crowds its cores");
    }

    @Test
    void aRepeatedMistakeQuotesItsFirstLineAndNamesOnlySoManyOthers() {
        String text =
                "#!/bin/bash\n#SBATCH -n4\nexport RANK=$SLURM_PROCID\n" + "\nsrun ./app $SLURM_PROCID\n".repeat(9);

        assertThat(found(text)).isEqualTo("rank-expanded-early:3");
        assertThat(verdicts(text).getFirst().findings().getFirst().evidence())
                .endsWith("(likewise lines 5,7,9,11,13,15,17,19 and more)");
    }

    @Test
    void howAScriptWasSavedHidesNoOtherMistake() {
        String crowded = "threads-oversubscribed:5";
        assertThat(List.of(CROWDED, CROWDED.strip(), CROWDED.replace(' ', '\t'), CROWDED + "\n\n"))
                .allSatisfy(saved -> assertThat(found(saved)).isEqualTo(crowded));
        assertThat(List.of(CROWDED.replace("\n", "\r\n"), CROWDED.replace('\n', '\r'), "\uFEFF" + CROWDED))
                .allSatisfy(saved -> assertThat(found(saved)).isEqualTo("stray-characters:1 " + crowded));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        ~#!/bin/tcsh~#SBATCH -N2~srun ./app       | written in tcsh
        ~#!/bin/bash~#$ -pe mpi 8~mpirun ./app    | the #$ lines
        ~#!/bin/bash~module load a~. ./b~srun ./c | sourced files set (lines 2-3)
        ~#!/bin/bash~mpirun -n $(nproc) ./app     | how many tasks are started (line 2)
        ~#!/bin/bash~#SBATCH -N1~#SBATCH hetjob   | parts of different kinds
        """)
    void saysWhatItDidNotRead(String text, String gap) {
        assertThat(verdicts(text.substring(1).replace('~', '\n')).getFirst().notExamined())
                .anyMatch(one -> one.contains(gap));
    }

    @Test
    void aLogThatEchoesALaunchLineIsNoScript() {
        assertThat(found("Job started\nsrun -n 4 ./app\nSTEPS = 10\n 50%\r100%\n--help for more\n"))
                .isEmpty();
    }

    @Test
    void quotesNoPrivateValue() {
        String text =
                "#!/bin/bash\n#SBATCH -N2\nset -e\n#SBATCH --export=KEY=hush -Ahush --comment hush hush --other=hush\nKEY=hush lmp_mpi hush\n--key=hush\n";
        assertThat(found(text)).contains("directive-ignored:4", "launcher-missing:5", "command-mistyped:6");
        assertThat(verdicts(text).toString()).doesNotContain("hush");
    }

    @Property(seed = "29", tries = 2000, shrinking = ShrinkingMode.OFF)
    void anyTextIsJudged(@ForAll long seed) {
        List<String> pieces = List.of(
                "\n",
                "\n",
                "\n",
                " ",
                "\r",
                "\\",
                "'",
                "\"",
                "$",
                "$((",
                "))",
                "(",
                ")",
                "<<E",
                "&",
                "|",
                ";",
                "=",
                "\0",
                "\n#SBATCH ",
                "\n#PBS -l ",
                "\n#BSUB ",
                "\n#flux: ",
                "srun ",
                "mpirun ",
                "flux run ",
                "torchrun ",
                "export ",
                "env ",
                "bash -c ",
                "while read ",
                "done",
                "-n ",
                "-N",
                "--",
                "-",
                "0",
                "4 ",
                "99999999999",
                "select=",
                ":",
                "OMP_NUM_THREADS=",
                "$A ",
                "*",
                "/");
        Random random = new Random(seed);
        String text = "#!/bin/sh\n#SBATCH -N2\n"
                + random.ints(random.nextInt(30), 0, pieces.size())
                        .mapToObj(pieces::get)
                        .collect(Collectors.joining());
        assertThat(verdicts(text).toString()).doesNotContain("\0");
    }
}
