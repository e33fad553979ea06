package dev.gatun.solver.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.solver.Reference;
import dev.gatun.solver.Solver;
import dev.gatun.testing.Command;
import dev.gatun.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProfilingIT {
    /** The least that an NVTX tool is, built on NVIDIA's own headers. */
    private static final String TOOL = """
            #include <nvtx3/nvToolsExt.h>
            #include <stdio.h>
            static int push(const char *name) { return fprintf(stderr, "<%s", name); }
            static int pop(void) { return fprintf(stderr, ">"); }
            int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t exported) {
              const NvtxExportTableCallbacks *callbacks = exported(NVTX_ETID_CALLBACKS);
              NvtxFunctionTable table;
              unsigned size;
              if (!callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &table, &size) || size != NVTX_CBID_CORE_SIZE) return 0;
              *table[NVTX_CBID_CORE_RangePushA] = (NvtxFunctionPointer)push;
              *table[NVTX_CBID_CORE_RangePop] = (NvtxFunctionPointer)pop;
              return 1;
            }
            """;

    @Test
    void aProfilerGetsTheRanges(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("tool.c"), TOOL);
        Command.of(
                        "gcc",
                        "-shared",
                        "-fPIC",
                        "-I",
                        Project.TOOLS + "/nvtx/targets/x86_64-linux/include",
                        "tool.c",
                        "-o",
                        "tool.so")
                .in(folder)
                .run()
                .expect(0);
        assertThat(Command.of(Solver.quick(Solver.EXAMPLE, "--steps", 2, "--device", "cpu", "--output", "a.npy"))
                        .env("NVTX_INJECTION64_PATH", folder.resolve("tool.so").toString())
                        .in(folder)
                        .run()
                        .expect(0)
                        .err())
                .endsWith("<sweep><halo><sweep><halo><output>");
    }

    @Test
    void aBrokenProfilerCostsOnlyAWarning() {
        var outcome = Command.of(Solver.quick(Solver.EXAMPLE))
                .env("NVTX_INJECTION64_PATH", "/nowhere.so")
                .run()
                .expect(0);
        assertThat(outcome.err()).contains("no NVTX ranges");
        assertThat(outcome.out()).contains(Reference.EXAMPLE.fingerprint());
    }
}
