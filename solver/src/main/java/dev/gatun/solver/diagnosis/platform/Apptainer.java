package dev.gatun.solver.diagnosis.platform;

import dev.gatun.mpi.Launch;
import dev.gatun.solver.diagnosis.fix.Want;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Apptainer, and Singularity as it was called. */
public final class Apptainer extends Platform {
    /** It gives a variable with one of these prefixes to its program, under the rest of the name. The last one wins. */
    public static final List<String> PREFIXES = List.of("SINGULARITYENV_", "APPTAINERENV_");

    /** The options that keep the host's variables out. */
    public static final List<String> CLEANING = List.of("cleanenv", "containall", "compat");

    private static final String OPTIONS = """
            add-caps= app= apply-cgroups= authfile= bind|B= blkio-weight= blkio-weight-device= cpu-shares= cpus= cpuset-cpus=
            cpuset-mems= cwd|pwd= dns= docker-host= drop-caps= env= env-file= fusemount= home|H= hostname= memory=
            memory-reservation= memory-swap= mount= netns-path= network= network-args= no-mount= overlay|o= pem-path= pids-limit=
            scratch|S= security= workdir|W= cdi-dirs= containlibs= device= dmtcp-launch= dmtcp-restart= docker-password=
            docker-username= no-env= runscript-timeout= tmpdir= allow-setuid compat32 disable-cache docker-login
            ignore-fakeroot-command ignore-subuid ignore-userns intel-hpu keep-privs no-eval no-https|nohttps no-init no-nv no-pid
            no-privs no-rocm no-umask oom-kill-disable passphrase underlay unsquash cleanenv|e compat contain|c containall|C
            fakeroot|f ipc|i net|n no-home nv nvccli pid|p rocm sharens userns|u uts writable|w writable-tmpfs
            """;

    Apptainer() {
        super("apptainer exec", Launch.Launcher.NONE, "apptainer|singularity", OPTIONS);
        spellings.put(Want.NVIDIA_DRIVER, "--nv");
        spellings.put(Want.FOLDER, "--bind %s");
        spellings.put(Want.USER_NAMESPACE, "--userns");
        spellings.put(Want.SHARED_NAMESPACES, "--sharens");
        variables.put(Meaning.INSIDE, "APPTAINER_NAME SINGULARITY_NAME");
        hazards.put(Hazard.RUNS_COMMAND, "fusemount");
        prefixes.put("env", "");
        hazards.put(Hazard.DEFINES_JOB, "app");
        verbs = "exec|run";
        repeatable = "bind";
    }

    /** It cuts the value at commas only if it assigns twice. */
    @Override
    public boolean listsVariables(String option, String value) {
        return option.equals("env") && value.indexOf('=') != value.lastIndexOf('=');
    }

    @Override
    public void passOn(Map<String, String> options, Map<String, String> environment) {
        Map<String, String> before = Map.copyOf(environment);
        if (!Collections.disjoint(CLEANING, options.keySet())) {
            environment.clear();
        }
        for (String prefix : PREFIXES) {
            before.forEach((name, value) -> {
                if (name.startsWith(prefix)) {
                    environment.put(name.substring(prefix.length()), value);
                }
            });
        }
    }

    @Override
    public List<String> showing(List<String> paths, Map<String, String> options, Map<String, String> environment) {
        return spell(Want.FOLDER.ask(String.join(",", paths)));
    }

    @Override
    public Optional<List<String>> inspection(String verb, Map<String, String> options) {
        if (!verb.equals("run")) {
            return Optional.empty();
        }
        return Optional.of(
                options.containsKey("app")
                        ? List.of("inspect", "--runscript", "--app", options.get("app"))
                        : List.of("inspect", "--runscript"));
    }
}
