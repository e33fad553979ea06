package dev.gatun.solver;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.gatun.solver.diagnosis.Diagnosis;
import dev.gatun.solver.host.Commands;
import dev.gatun.solver.host.Host;
import dev.gatun.solver.host.SystemFiles;
import dev.gatun.testing.Project;
import java.io.IOException;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the layers of docs/development.md. */
class ArchitectureTest {
    private static final String ROOT = "dev.gatun.solver";
    private static final String LAUNCH = ROOT + ".launch";
    private static final JavaClasses SOLVER = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages(ROOT);

    /** Each package uses only those on later lines. Each workload is a package of its own. */
    private static final List<List<String>> LAYERS = List.of(
            List.of("boot"),
            List.of("cli"),
            List.of("workload", "launch"),
            List.of("doctor"),
            List.of("driver"),
            List.of("storage", "halo"),
            List.of("job"),
            List.of("probe", "diagnosis", "compare"),
            List.of("report"),
            List.of("links"),
            List.of("grid", "facts", "files"),
            List.of("host", "text"));

    private static int layer(String packageName) {
        String top = packageName.replaceFirst(ROOT + "\\.?(\\w*).*", "$1");
        return IntStream.range(0, LAYERS.size())
                .filter(line -> LAYERS.get(line).contains(top))
                .findFirst()
                .orElseThrow(() -> new AssertionError(packageName + " is in no layer"));
    }

    @Test
    void eachPackageUsesOnlyThoseBelowIt() {
        assertThat(SOLVER).hasSizeGreaterThan(200);
        assertThat(SOLVER.stream()
                        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                        .filter(use -> {
                            String from = use.getOriginClass().getPackageName();
                            String to = use.getTargetClass().getPackageName();
                            boolean withinLaunch = to.startsWith(LAUNCH) && from.startsWith(LAUNCH);
                            boolean sharedPlate = from.endsWith(".multigrid") && to.endsWith(".jacobi");
                            return to.startsWith(ROOT)
                                    && !to.equals(from)
                                    && !withinLaunch
                                    && !sharedPlate
                                    && layer(to) <= layer(from);
                        }))
                .isEmpty();
    }

    /** Released reports have a key of fft's, and no key that names their workload. */
    @Test
    void nothingBelowTheWorkloadsNamesOne() throws IOException {
        Path sources = Project.ROOT.resolve("solver/src/main/java/dev/gatun/solver");
        Pattern name = Pattern.compile("(?i)\\bplate|gosa|(?<!cu)("
                + String.join("|", SystemFiles.children(sources.resolve("workload"))) + ")");
        List<String> naming = new ArrayList<>();
        try (Stream<Path> files = Files.walk(sources)) {
            for (Path file :
                    files.filter(Files::isRegularFile).map(sources::relativize).toList()) {
                if (!file.startsWith("workload") && !file.startsWith("cli")) {
                    name.matcher(Files.readString(sources.resolve(file)))
                            .results()
                            .forEach(word ->
                                    naming.add(file + ": " + word.group().toLowerCase(Locale.ROOT)));
                }
            }
        }
        assertThat(naming)
                .containsOnly(
                        "report/Report.java: fft",
                        "report/ReportDraft.java: fft",
                        "report/OlderReports.java: fft",
                        "report/OlderReports.java: jacobi");
    }

    @Test
    void whatReadsLinesScriptsAndLogsCannotRunThem() {
        noClasses()
                .that()
                .resideInAnyPackage(LAUNCH + ".line", LAUNCH + ".logs")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(ProcessBuilder.class, Runtime.class, Commands.class)
                .check(SOLVER);
    }

    @Test
    void everyFaultIsListed() {
        assertThat(SOLVER.get(ROOT + ".diagnosis.Fault").getAllSubclasses().stream()
                        .map(JavaClass::getName))
                .hasSameSizeAs(Diagnosis.ids());
    }

    @Test
    void rulesLookAtNothingButFacts() {
        noClasses()
                .that()
                .resideInAPackage("..solver.diagnosis")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(System.class, Path.class, Host.class)
                .check(SOLVER);
    }

    @Test
    void nativeCallsStayInTheBindings() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.gatun.generated..")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(Linker.class, SymbolLookup.class)
                .check(SOLVER);
    }
}
