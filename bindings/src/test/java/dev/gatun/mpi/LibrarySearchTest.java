package dev.gatun.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LibrarySearchTest {
    private static List<String> candidates(Map<String, String> env, Optional<Path> launcher) {
        return new LibrarySearch(Launch.of(env), env, launcher).candidates();
    }

    @Test
    void theLaunchersInstallComesFirst(@TempDir Path prefix) throws IOException {
        Path daemon =
                Files.createFile(Files.createDirectory(prefix.resolve("bin")).resolve("prted"));

        assertThat(candidates(Map.of("OMPI_COMM_WORLD_SIZE", "2", "LD_LIBRARY_PATH", "/other"), Optional.of(daemon)))
                .startsWith(prefix.toRealPath() + "/lib/libmpi.so.40")
                .containsSubsequence("/other/libmpi.so.40", "libmpi.so.40")
                .noneMatch(name -> name.endsWith(".12"));
    }

    @Test
    void underSrunALoadedModuleBeatsTheProtocolsHint() {
        var env = Map.of("SLURM_STEP_NUM_TASKS", "2", "PMI_RANK", "0", "LD_LIBRARY_PATH", "/module");

        assertThat(candidates(env, Optional.empty()))
                .containsSubsequence("/module/libmpi.so.40", "libmpich.so.12", "libmpi.so.40");
    }

    @Test
    void aNamedLibraryIsTheOnlyOneTried() {
        assertThat(candidates(Map.of("GATUN_LIBMPI", "/x/libmpi.so"), Optional.empty()))
                .containsExactly("/x/libmpi.so");
    }
}
