package dev.gatun.solver.launch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.solver.base.text.Shell;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.faults.Diagnosis;
import dev.gatun.solver.diagnosis.faults.Faults;
import dev.gatun.solver.diagnosis.platform.FixText;
import dev.gatun.solver.diagnosis.report.Finding;
import dev.gatun.solver.launch.line.JobScript;
import dev.gatun.solver.launch.line.ScriptText;
import dev.gatun.testing.Command;
import dev.gatun.testing.MpiStack;
import dev.gatun.testing.Project;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A fix that is given on the strength of a log or a script has not been tried, so it must at least do no harm. */
class SafeFixesIT {

    /** Those that change the environment. The rest only look, or have a word for the user to fill in. */
    private static List<String> fixes(MpiStack stack) {
        Stream<String> ofLogs = Faults.all().stream()
                .flatMap(fault -> fault.symptoms().stream())
                .map(symptom -> FixText.of(symptom.fix().changes()));
        Stream<String> ofScripts = Stream.of(
                        "OMPI_MCA_opal_cuda_support=0",
                        "UCX_TLS=self,sm,tcp",
                        "OMPI_MCA_pml=ob1 UCX_TLS=rc",
                        "UCX_NET_DEVICES=lo")
                // No other MPI would be healthy with it.
                .filter(setting -> stack.isOpenMpi() || !setting.contains("pml=ob1"))
                .flatMap(setting ->
                        JobScript.read(new ScriptText("#!/bin/bash\n#SBATCH -N2 --ntasks-per-node=2 --gpus=4\nexport "
                                        + setting + "\nsrun ./app"))
                                .stream())
                .flatMap(
                        step -> new Diagnosis(Evidence.NONE.with(step.request())).verdict(Set.of()).findings().stream())
                .map(Finding::fix);
        return Stream.concat(ofLogs, ofScripts)
                .map(fix -> fix.split("  # ", 2)[0])
                .filter(fix -> fix.matches("(.*&& )?(export|unset|ulimit) .*"))
                .distinct()
                .toList();
    }

    /** Neither has CUDA, and the first is made to use UCX. */
    @ParameterizedTest
    @EnumSource(names = {"OPEN_MPI_4", "MPICH_4"})
    void aHealthyJobStillRunsAfterEach(MpiStack stack, @TempDir Path folder) {
        Command.of(
                        "gcc",
                        "-I" + stack.headers(),
                        Project.ROOT + "/solver/src/test/faults/ring.c",
                        stack.library().toString(),
                        "-Wl,--allow-shlib-undefined,-rpath," + stack.library().getParent(),
                        "-o",
                        "ring")
                .in(folder)
                .run()
                .expect(0);
        String script = fixes(stack).stream()
                .map(fix ->
                        "(" + fix + "; timeout 20 " + stack.launcher() + " -n 2 ./ring >&2) || echo " + Shell.word(fix))
                .collect(Collectors.joining("\n"));

        assertThat(fixes(stack)).hasSizeGreaterThan(15);
        assertThat(Command.of("bash", "-c", script)
                        .env(MpiStack.OPEN_MPI_OVER_UCX)
                        .in(folder)
                        .run()
                        .expect(0)
                        .out())
                .isEmpty();
    }
}
