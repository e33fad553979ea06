package dev.gatun.solver.launch.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.Symptom;
import dev.gatun.solver.diagnosis.faults.Diagnosis;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Faults;
import dev.gatun.solver.diagnosis.faults.Found;
import dev.gatun.solver.diagnosis.faults.Scenario;
import dev.gatun.solver.rank.probe.Secrets;
import dev.gatun.testing.Project;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LogReaderTest {
    private static LogReader read(String text) throws IOException {
        LogReader log = new LogReader(Secrets::masked);
        Lines.forEach(new StringReader(text), log::read);
        return log;
    }

    private static List<Found> found(String text) throws IOException {
        return new Diagnosis(Evidence.NONE.with(read(text).log())).found();
    }

    private static List<String> named(String text) throws IOException {
        return found(text).stream().map(found -> found.fault().id()).toList();
    }

    @ParameterizedTest
    @CsvSource({
        "other, other, ranks 10 and 24680",
        "device, other, ranks 10 and 24680",
        "device, 24680x, ranks 10 and ...",
        "other, 24680x, ranks 10 and ..."
    })
    void whatACauseQuotesIsHiddenOnlyIfItIsSecretItself(String value, String argument, String cause) {
        LogReader log = new LogReader(
                new Secrets(List.of(argument), List.of(Map.entry("MODE", value)))::hide, KnownIssues.load());
        log.read("Duplicate GPU detected : rank 10 and rank 24680x both on CUDA device 60", 1);

        assertThat(log.log().sightings().getFirst().symptom().cause()).startsWith(cause);
    }

    @Test
    void everyTextIsFound() throws IOException {
        for (Fault fault : Faults.all()) {
            for (Symptom symptom : fault.symptoms()) {
                for (String text : symptom.texts().stream()
                        .filter(some -> !some.startsWith("!"))
                        .toList()) {
                    assertThat(read("fine\n[node7:123] " + text.replace("*", " some thing ") + "!\n")
                                    .log()
                                    .sightings())
                            .as(text)
                            .anyMatch(sighting -> sighting.symptom().equals(symptom)
                                    && Faults.of(symptom).equals(fault)
                                    && sighting.number() == 2);
                }
            }
        }
    }

    /** As the libraries printed them. */
    @ParameterizedTest
    @CsvSource({
        "openmpi5-program-missing, program-unloadable",
        "openmpi5-not-on-path, program-unloadable",
        "openmpi5-rank-killed, job-killed",
        "openmpi5-overbinding, binding-impossible",
        "openmpi5-ppr, too-few-slots",
        "openmpi5-ssh-agent, daemon-unreachable",
        "hydra-no-srun, daemon-unreachable"
    })
    void realLogsAreNamed(String name, String id) throws IOException {
        Path log = Project.ROOT.resolve("solver/src/test/resources/logs/" + name + ".log");

        assertThat(named(Files.readString(log))).containsExactly(id);
    }

    @Test
    void repeatsAreFoldedAndWhatOnlyFollowsIsLeftOut() throws IOException {
        String crash = "srun: error: node1: task 0: Segmentation fault\n";
        assertThat(found("srun: error: node1: task 0: Exited with exit code 127\n"
                        + "x: error while loading shared libraries: libmpi.so.40\n".repeat(1000)))
                .singleElement()
                .satisfies(found -> assertThat(List.of(
                                found.fault().id(),
                                found.sighting().orElseThrow().number(),
                                found.sighting().orElseThrow().count()))
                        .containsExactly("program-unloadable", 2L, 1000L));
        assertThat(named(crash)).containsExactly("rank-crashed");
        assertThat(
                        named(
                                "srun: job 7 queued and waiting for resources\nERROR  : 1e-9\nfailed call to cuInit: CUDA_ERROR_NO_DEVICE"))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Caught signal 11 (Segmentation fault: invalid permissions for mapped object at address 0x55d)",
                "Signal: Segmentation fault (11)\nSignal code: Invalid permissions (2)",
                "process_vm_readv: Bad address",
                "ibv_reg_mr(address=0x7f) failed: Bad address"
            })
    void aCrashIsPutDownToGpuMemoryOnlyWhereCudaIsInUse(String crash) throws IOException {
        String plain = crash + "\n[ 3] /opt/nvidia/hpc_sdk/cuda/12.4/lib/libmca_common_cuda.so\n";

        assertThat(named(plain)).containsExactly("job-failed");
        Evidence onGpus = Evidence.NONE
                .with(Scenario.requestOf("srun apptainer exec --nv a.sif app"))
                .with(read(plain).log());
        for (List<Found> named : List.of(new Diagnosis(onGpus).found(), found("rank 0 on NVIDIA H100\n" + crash))) {
            assertThat(named)
                    .singleElement()
                    .matches(found -> found.sighting().orElseThrow().symptom().scope() == Symptom.Scope.CUDA_IN_USE);
        }
    }

    @Test
    void aLongLineIsQuotedRoundItsText() throws IOException {
        assertThat(read("x".repeat(200_000) + " Too many open files " + "y".repeat(999))
                        .log()
                        .sightings())
                .singleElement()
                .satisfies(sighting -> assertThat(sighting.line())
                        .contains("Too many open files")
                        .hasSizeLessThan(320));
    }

    @Property(seed = "14", tries = 500, shrinking = ShrinkingMode.OFF)
    void linesAreTheSameHoweverTheTextArrives(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        List<String> pieces = List.of(
                "\n",
                "\r",
                "\r\n",
                "\0",
                "é",
                "\uD83D",
                "\033[1m",
                "Read -1, expected",
                "transport '",
                "is not available",
                "PMIX ERROR: ");
        String text = random.ints(random.nextInt(60), 0, pieces.size())
                .mapToObj(pieces::get)
                .collect(Collectors.joining());
        List<String> lines = new ArrayList<>();
        LogReader log = new LogReader(Secrets::masked);
        Reader trickle = new FilterReader(new StringReader(text)) {
            @Override
            public int read(char[] buffer, int offset, int length) throws IOException {
                return super.read(buffer, offset, 1 + random.nextInt(5));
            }
        };
        Lines.forEach(trickle, (line, number) -> {
            lines.add(line);
            log.read(line, number);
        });
        assertThat(lines).isEqualTo(text.lines().toList());
        assertThat(log.log().sightings().stream()
                        .anyMatch(sighting -> Faults.of(sighting.symptom()).id().equals("single-copy-denied")))
                .isEqualTo(text.contains("Read -1"));
    }
}
