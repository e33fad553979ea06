package dev.gatun.solver.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.solver.Solver;
import dev.gatun.testing.Command;
import dev.gatun.testing.Project;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JarIT {
    @Test
    void allOurClassesPassTheVerifierAndThousandsAreLambdas() throws IOException {
        Path file = Project.ROOT.resolve("solver/target/solver.jar");
        try (var jar = new ZipFile(file.toFile());
                var loader = new URLClassLoader(new URL[] {file.toUri().toURL()})) {
            ClassFile verifier = ClassFile.of(ClassFile.ClassHierarchyResolverOption.of(
                    ClassHierarchyResolver.ofResourceParsing(loader).cached()));
            for (ZipEntry entry : Collections.list(jar.entries())) {
                if (entry.getName().matches("(dev/gatun|picocli|org/apache/commons/io)/(?!codegen).*\\.class")) {
                    assertThat(verifier.verify(jar.getInputStream(entry).readAllBytes()))
                            .as(entry.getName())
                            .isEmpty();
                }
            }
            assertThat(jar.stream().map(ZipEntry::getName).filter(name -> name.contains("$$Lambda")))
                    .hasSizeGreaterThan(2000);
        }
    }

    @Test
    void explainLoadsOnlyTheFaultsThatItsLogCouldShow(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("job.log"), "[n0:1] Read -1, expected 8, errno = 1\n");
        List<String> words = Solver.quick("explain", "job.log");
        words.add(words.indexOf("-jar"), "-Xlog:class+load");

        assertThat(Command.of(words).in(folder).run().out())
                .contains("faults.node.SingleCopyDenied ", "single-copy-denied")
                .doesNotContain("faults.gpu.", "faults.script.", "faults.usage.", "com.fasterxml.");
    }
}
