package dev.gatun.solver.launch.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.faults.Diagnosis;
import dev.gatun.solver.diagnosis.faults.Fixes;
import dev.gatun.solver.diagnosis.faults.Found;
import dev.gatun.solver.diagnosis.platform.Apptainer;
import dev.gatun.solver.diagnosis.report.Finding;
import dev.gatun.solver.launch.line.JobScript;
import dev.gatun.solver.launch.line.Requests;
import dev.gatun.solver.launch.line.ScriptText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** Makes up jobs with several faults at once, and changes them as a trial would and as a user would. */
class CombinedFixTest {
    private static final List<List<String>> SETTINGS = List.of(
            List.of(
                    "UCX_TLS=self,sm",
                    "UCX_TLS=self,tcp",
                    "UCX_TLS=rc",
                    "UCX_TLS=self",
                    "UCX_TLS=sm,cuda_copy",
                    "UCX_TLS=^cuda,ib,tcp",
                    "UCX_TLS=^sm,ib,cuda_ipc"),
            List.of("OMPI_MCA_pml=ob1", "OMPI_MCA_pml=ucx", "OMPI_MCA_pml=^ucx"),
            List.of("OMPI_MCA_btl=self", "OMPI_MCA_btl=self,tcp", "OMPI_MCA_btl=self,vader"),
            List.of("UCX_NET_DEVICES=lo"),
            List.of("MPIR_CVAR_ENABLE_GPU=0"));

    private static List<String> settings(Random random) {
        return SETTINGS.stream()
                .filter(_ -> random.nextInt(3) > 0)
                .map(values -> values.get(random.nextInt(values.size())))
                .toList();
    }

    private static List<Found> faults(Evidence job) {
        return new Diagnosis(job).found().stream().filter(Found::counts).toList();
    }

    private static Evidence evidence(Plan plan) {
        return Evidence.NONE.with(Requests.of(
                plan.line(),
                plan.environment(),
                plan.line().launcher().orElseThrow().family()));
    }

    @Property(seed = "26", tries = 1000, shrinking = ShrinkingMode.OFF)
    void theCombinedChangeCuresALine(@ForAll long seed) {
        Random random = new Random(seed);
        Map<String, String> environment = new HashMap<>();
        StringBuilder options = new StringBuilder(
                List.of("", "", " --pid", " --cleanenv", " --containall").get(random.nextInt(5)));
        for (String setting : settings(random)) {
            String[] parts = setting.split("=", 2);
            switch (random.nextInt(3)) {
                case 0 -> environment.put(parts[0], parts[1]);
                case 1 -> environment.put("APPTAINERENV_" + parts[0], parts[1]);
                default -> options.append(" --env ").append(setting);
            }
        }
        String line = "srun -N2 --ntasks-per-node=4 apptainer exec --nv" + options + " a.sif ./ring";
        Plan plan = Plan.of(Recording.parse(List.of(line.split(" ", -1))), environment);
        Evidence job = evidence(plan);
        Plan cured = plan.with(Fixes.changes(faults(job)), job);
        // Dropping a container's option lets in settings that no finding was about.
        if (job.containerOptions(Apptainer.CLEANING).isEmpty()) {
            assertThat(faults(evidence(cured)))
                    .as("%s with %s, after %s", line, environment, cured.commandsFrom(plan))
                    .isEmpty();
        } else {
            assertThat(evidence(cured).containerOptions(Apptainer.CLEANING)).isEmpty();
        }
    }

    private static Evidence script(List<String> commands) {
        return Evidence.NONE.with(
                JobScript.read(new ScriptText("#!/bin/bash\n#SBATCH -N2 --ntasks-per-node=4 --gpus-per-node=4\n"
                                + String.join("\n", commands) + "\nsrun ./app\n"))
                        .getFirst()
                        .request());
    }

    @Property(seed = "26", tries = 1000, shrinking = ShrinkingMode.OFF)
    void aScriptsFixesMayBePastedInAnyOrder(@ForAll long seed) {
        Random random = new Random(seed);
        List<String> commands = new ArrayList<>(
                settings(random).stream().map(setting -> "export " + setting).toList());
        List<String> fixes = new ArrayList<>(new Diagnosis(script(commands))
                .verdict(Set.of()).findings().stream()
                        .filter(Finding::counts)
                        .map(Finding::fix)
                        .toList());
        Collections.shuffle(fixes, random);
        commands.addAll(fixes);
        assertThat(faults(script(commands))).as("%s", commands).isEmpty();
    }
}
