package dev.gatun.solver.routes;

import static dev.gatun.solver.Solver.lanes;
import static dev.gatun.solver.routes.Routes.assertSolvedOn;
import static dev.gatun.solver.routes.Routes.mpi;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.solver.Reference;
import dev.gatun.solver.Solver;
import dev.gatun.solver.diagnosis.report.Report;
import dev.gatun.testing.Command;
import dev.gatun.testing.Outcome;
import dev.gatun.ucx.Locality;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag(Routes.TAG)
class BundleIT {
    @TempDir
    static Path unpacked;

    @TempDir
    Path folder;

    @BeforeAll
    static void packAndUnpack() {
        Command.of(Routes.script("bundle"), "--jar", Solver.JAR, "packed/gatun.tar")
                .in(unpacked)
                .within(Duration.ofMinutes(15))
                .run()
                .expect(0);
        Command.of("tar", "xf", "packed/gatun.tar").in(unpacked).run().expect(0);
    }

    /** As nobody, in a root that has no Java, no MPI and none of the folders that the bundle was packed from. */
    private static Outcome onABareHost(String commands) {
        String enter = """
                ip link set lo up
                mount --bind "$1" "$0/mnt"
                mount -t proc proc "$0/proc"
                mount -t sysfs sysfs "$0/sys"
                mount --rbind /dev "$0/dev"
                mount -t tmpfs tmpfs "$0/tmp"
                exec chroot --userspec=nobody:nogroup "$0" env -i PATH=/usr/bin:/bin HOME=/tmp bash -ec "$2"
                """;
        String bundle = unpacked.resolve("gatun").toString();
        return Command.of("unshare", "--mount", "--net", "sh", "-ec", enter, Routes.tool("bare-root"), bundle, commands)
                .within(Duration.ofMinutes(5))
                .run();
    }

    @Test
    void twoRanksRunOverUcxFromTheClassArchiveOnABareHost() {
        Report report = Solver.report(onABareHost("""
                        if command -v java || command -v mpirun; then exit 99; fi
                        . /mnt/env.sh
                        export JDK_JAVA_OPTIONS='-Xshare:on -Dgatun.cpu.sweep=vector'
                        mpirun -n 2 --oversubscribe gatun /mnt/examples/jacobian.in --report -
                        """).expect(0));

        assertThat(report.ranks()).isEqualTo(2);
        assertThat(Solver.result(report).fingerprint()).isEqualTo(Reference.EXAMPLE.fingerprint());
        assertThat(report.device().orElseThrow().sweep()).contains("vector");
        assertThat(mpi(report).path()).startsWith("/mnt/mpi/");
        assertThat(lanes(report, Locality.INTRA_NODE)).contains("sysv/memory", "cma/memory");
    }

    @ParameterizedTest
    @ValueSource(strings = {"explain job.log", "fft", "--version", "watch --help"})
    void whatNeedsNoMpiStartsFromTheSmallerArchive(String words) {
        Outcome outcome = onABareHost("""
                        cd /tmp
                        echo done >job.log
                        JDK_JAVA_OPTIONS='-Xshare:on -Xlog:class+load:file=classes' /mnt/bin/gatun %s >&2
                        grep -o 'dev.gatun.*' classes
                        """.formatted(words)).expect(0);

        assertThat(outcome.out())
                .contains("dev.gatun.solver.cli.Main source: shared objects file")
                .doesNotContain("dev.gatun.solver.workload.multigrid.VectorKernels");
    }

    @Test
    void itsJavaWritesPicturesAndTakesSignals() {
        Outcome outcome = onABareHost("""
                        cd /tmp
                        /mnt/bin/gatun /mnt/examples/jacobian.in --output f.png --animation f.gif --checkpoint saved >&2
                        head -c 4 f.png f.gif
                        """).expect(0);

        assertThat(outcome.out()).contains("PNG", "GIF8");
        assertThat(outcome.err()).doesNotContain("warning");
    }

    @Test
    void itStartsInFourGigabytesOfAddressSpaceAndLeavesNoPerformanceFile() {
        Outcome outcome = onABareHost("""
                        ulimit -v 4000000
                        /mnt/bin/mpirun -n 2 --oversubscribe gatun /mnt/examples/jacobian.in
                        ls /tmp
                        """).expect(0);

        assertThat(outcome.out()).contains(Reference.EXAMPLE.fingerprint()).doesNotContain("hsperfdata");
    }

    @Test
    void theCudaModulesLackNothingButTheDriver() {
        Outcome outcome = onABareHost("ldd /mnt/mpi/lib/ucx/*cuda* /mnt/mpi/lib/openmpi/*cuda*")
                .expect(0);

        assertThat(outcome.out().lines().filter(line -> line.contains("not found")))
                .map(line -> line.strip().replaceFirst(" .*", ""))
                .containsOnly("libcuda.so.1", "libnvidia-ml.so.1");
    }

    @Test
    void itsAgentTakesStacksOnABareHost() {
        Outcome outcome = onABareHost("/mnt/tools/bin/py-spy --version; /mnt/bin/gatun watch --stall 1s -- sleep 4")
                .expect(0);

        assertThat(outcome.out()).startsWith("py-spy ");
        assertThat(outcome.err()).contains("nanosleep from code in sleep").doesNotContain("libdw");
    }

    @Test
    void watchRunsItsJobWhateverCollectorAndHeapTheUserHasChosen() {
        Outcome outcome = onABareHost("""
                        JAVA_TOOL_OPTIONS='-XX:+UseG1GC -Xmn512m' /mnt/bin/gatun watch -- echo one
                        JDK_JAVA_OPTIONS=-XX:+UseZGC /mnt/bin/gatun watch -- echo two
                        _JAVA_OPTIONS=-XX:+UseParallelGC /mnt/bin/gatun watch -- echo three
                        """).expect(0);

        assertThat(outcome.out().lines()).containsExactly("one", "two", "three");
    }

    @Test
    void itHasAManualAndAModuleThatLeavesTheUsersMpiFirst() {
        String script =
                ". /usr/share/modules/init/bash; module use $0/share/modulefiles; module load gatun; type -P gatun mpirun";
        Path bundle = unpacked.resolve("gatun");

        assertThat(bundle.resolve("share/man/man1/gatun.1")).isNotEmptyFile();
        assertThat(Command.of("bash", "-c", script, bundle.toString())
                        .run()
                        .expect(0)
                        .out()
                        .lines())
                .containsExactly(bundle + "/bin/gatun", "/usr/bin/mpirun");
    }

    @Test
    void itLeavesIcuOut() {
        assertThat(unpacked.resolve("gatun/mpi/lib"))
                .isDirectoryContaining("glob:**/libxml2*")
                .isDirectoryNotContaining("glob:**/libicu*");
    }

    @Test
    void itsSettingsFromALoginNodeYieldToTheFabricOfTheRanksOwn() {
        String job = """
                set -e
                srun -t1 -N2 "$1" efa0=efa
                . "$0/env.sh"
                export OMPI_MCA_mtl_ofi_provider_include=tcp
                srun -t5 -N2 --mpi=pmix gatun "$0/examples/jacobian.in" --report -
                """;
        List<String> words =
                List.of("bash", "-c", job, unpacked.resolve("gatun").toString(), Routes.standIn("cards"));

        Report report = Solver.report(Routes.onCluster(folder, words).run().expect(0));

        assertThat(mpi(report).layer()).hasValue("pml cm");
    }

    @Test
    void aCopyThatLostItsFileTimesStillKeepsStandardOutputForTheReport() {
        Outcome outcome = onABareHost("cp -R /mnt /tmp/copy; /tmp/copy/bin/gatun /mnt/examples/jacobian.in --report -")
                .expect(0);

        assertThat(outcome.err()).contains("timestamp has changed");
        assertThat(Solver.result(Solver.report(outcome)).fingerprint()).isEqualTo(Reference.EXAMPLE.fingerprint());
    }

    private Report submit(String... site) {
        String submit = unpacked.resolve("gatun/scripts/slurm/submit").toString();
        return BatchJob.submit(submit, folder, "native", "-N2", List.of(), site).report();
    }

    @Test
    void itsSlurmScriptsUseItsMpi() {
        Report report = submit();

        assertSolvedOn(report, "node1", "node2");
        assertThat(mpi(report).path()).startsWith(unpacked.toString());
        assertThat(lanes(report, Locality.INTER_NODE)).containsOnly("tcp/eth0");
    }

    @Test
    void orTheSites() {
        Report report = submit("use_host_mpi = yes");

        assertSolvedOn(report, "node1", "node2");
        assertThat(mpi(report).path()).startsWith("/usr/lib/");
    }
}
