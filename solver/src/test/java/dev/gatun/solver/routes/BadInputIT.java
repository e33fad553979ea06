package dev.gatun.solver.routes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.testing.Command;
import dev.gatun.testing.Outcome;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag(Routes.TAG)
class BadInputIT {
    @TempDir
    Path folder;

    private Outcome refused(String commandLine) {
        List<String> words = new ArrayList<>(List.of(commandLine.split(" ")));
        words.set(0, Routes.script(words.getFirst()));
        return Command.of(words).in(folder).unset("AZ_BATCH_HOST_LIST").run().expect(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            acount = x           | site.conf:2: unknown key 'acount'; the keys are account
            gpus_per_node = four | site.conf:2: gpus_per_node must be a whole number, not 'four'
            cpus_per_rank = 0    | site.conf:2: cpus_per_rank must be a whole number, 1 or more
            launcher = aprun     | site.conf:2: launcher must be srun or mpirun
            infiniband = true    | site.conf:2: infiniband must be yes or no
            account = "mine"     | site.conf:2: account must be one word, with no quotes
            module load openmpi  | site.conf:2: expected 'key = value', not 'module load openmpi'
            partition = other    | site.conf:2: partition was already set on line 1
            image = missing.sif  | site.conf:2: cannot read the image
            image =              | site.conf names no image
            """)
    void aFaultySiteFileIsRefusedBeforeTheQueue(String line, String message) {
        Routes.write(folder.resolve("site.conf"), "\uFEFF partition=test  # From Windows.\r", line);

        assertThat(refused("slurm/submit site.conf apptainer").err()).contains(message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"generic", "leonardo", "merlin6"})
    void theShippedSitesAreReadToTheEnd(String site) {
        assertThat(refused("slurm/submit " + site + " apptainer").err()).contains(site + ".conf names no image");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            slurm/submit nowhere native               | cannot read the site file nowhere
            slurm/submit generic docker               | unknown route 'docker'
            slurm/submit generic native-infiniband    | names no InfiniBand card
            slurm/submit generic native problem.in    | the solver's arguments go after --
            slurm/native                              | start it with scripts/slurm/submit or sbatch
            run-on-hosts                              | no hosts were given
            run-on-hosts --hosts                      | --hosts needs a value
            run-on-hosts --hosts a:4                  | 'a:4' is no host name
            run-on-hosts --hosts a,b,a                | a: listed twice
            run-on-hosts --hostfile missing           | cannot read the host file missing
            run-on-hosts --ranks-per-host 0           | must be a whole number, 1 or more
            bundle --mpi lam out.tar                  | unknown MPI 'lam'
            bundle .                                  | . exists already
            containers/build --mpi lam                | unknown MPI 'lam'
            """)
    void badUsageNamesTheCause(String commandLine, String message) {
        assertThat(refused(commandLine).err()).contains(message);
    }
}
