package dev.gatun.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.testing.Command;
import dev.gatun.testing.Project;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CudaRuntimeTest {
    @ParameterizedTest
    @CsvSource({"cuda, 12.0", "cudart13, 13.0"})
    void loadsWithoutADriver(String folder, String version) {
        String out = Command.of(Project.java(CudaRuntimeTest.class))
                .env("LD_LIBRARY_PATH", Project.TOOLS.resolve(folder + "/lib").toString())
                .run()
                .expect(0)
                .out();

        assertThat(out).startsWith(version + " ").contains("/" + folder + "/");
    }

    public static void main(String[] args) {
        CudaRuntime runtime = CudaRuntime.load().orElseThrow();
        System.out.println(runtime.version() + " " + runtime.libraryPath());
    }
}
