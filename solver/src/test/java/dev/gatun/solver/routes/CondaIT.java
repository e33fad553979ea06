package dev.gatun.solver.routes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.solver.Reference;
import dev.gatun.solver.Solver;
import dev.gatun.testing.Command;
import dev.gatun.testing.Outcome;
import dev.gatun.testing.Project;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag(Routes.TAG)
class CondaIT {
    @TempDir
    static Path folder;

    private static Outcome run(String commands) {
        return Command.of("bash", "-ec", commands, Project.ROOT.toString(), Solver.JAR)
                .env("PATH", Routes.tool("rattler/bin") + ":" + Routes.tool("micromamba/bin") + ":/usr/bin:/bin")
                .in(folder)
                .within(Duration.ofMinutes(15))
                .run()
                .expect(0);
    }

    @BeforeAll
    static void buildAndInstall() {
        // The build has a home and a Java of its own, so it is lent this one's downloads and certificates.
        run("""
                export MAVEN_OPTS="-Dmaven.repo.local=$HOME/.m2/repository -Djavax.net.ssl.trustStore=%s/lib/security/cacerts"
                rattler-build build --recipe "$0/packaging/conda" --channel conda-forge --output-dir built --test skip --package-format conda:1
                micromamba create --yes --quiet --prefix "$PWD/env" --override-channels --channel "$PWD/built" --channel conda-forge gatun
                rm -r built
                """.formatted(System.getProperty("java.home")));
    }

    @Test
    void thePackageDiagnosesAndSolvesOnOneNode() {
        Outcome outcome = run("""
                mpicc -g env/libexec/gatun/examples/swap.c -o swap
                env/bin/gatun watch --stall 2s --end-on-stall -- mpirun -n 2 ./swap || true
                mpirun -n 2 env/bin/gatun env/libexec/gatun/examples/jacobian.in
                env/libexec/gatun/tools/bin/py-spy --version
                """);

        assertThat(outcome.err()).contains("called from swap (swap.c:7)", "2 ranks on 1 node");
        assertThat(outcome.out()).contains(Reference.EXAMPLE.fingerprint(), "py-spy ");
        String version = run("env/bin/gatun --version").out().split(" ", -1)[1];
        assertThat(folder.resolve("env/conda-meta")).isDirectoryContaining("glob:**/gatun-" + version + "-*");
        assertThat(folder.resolve("env/share/man/man1/gatun.1")).isNotEmptyFile();
    }

    /** It is the JDK that a bare machine gets, and it cannot link a runtime. */
    @Test
    void condaForgesJdkIsCopiedWholeByTheInstaller() {
        Outcome outcome = run("""
                JAVA_HOME=$PWD/env/lib/jvm "$0/scripts/install" --jar "$1" "my apps"
                unshare --mount sh -ec 'mount -t tmpfs none env; "my apps/bin/gatun" "my apps"/libexec/gatun/examples/jacobian.in --output field.png'
                """);

        assertThat(outcome.out()).contains(Reference.EXAMPLE.fingerprint());
        assertThat(folder.resolve("field.png")).isNotEmptyFile();
    }
}
