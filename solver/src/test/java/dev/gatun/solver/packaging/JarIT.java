package dev.gatun.solver.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gatun.testing.Project;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Collections;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;

class JarIT {
    @Test
    void allOurClassesPassTheVerifierAndThousandsAreLambdas() throws IOException {
        Path file = Project.ROOT.resolve("solver/target/solver.jar");
        try (var jar = new ZipFile(file.toFile());
                var loader = new URLClassLoader(new URL[] {file.toUri().toURL()})) {
            ClassFile verifier = ClassFile.of(ClassFile.ClassHierarchyResolverOption.of(
                    ClassHierarchyResolver.ofResourceParsing(loader).cached()));
            for (ZipEntry entry : Collections.list(jar.entries())) {
                if (entry.getName().matches("(dev/gatun|picocli)/(?!codegen).*\\.class")) {
                    assertThat(verifier.verify(jar.getInputStream(entry).readAllBytes()))
                            .as(entry.getName())
                            .isEmpty();
                }
            }
            assertThat(jar.stream().map(ZipEntry::getName).filter(name -> name.contains("$$Lambda")))
                    .hasSizeGreaterThan(2000);
        }
    }
}
