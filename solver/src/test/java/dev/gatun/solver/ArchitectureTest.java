package dev.gatun.solver;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.gatun.solver.base.host.Commands;
import dev.gatun.solver.base.host.SystemFiles;
import dev.gatun.solver.diagnosis.faults.Faults;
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

/** Holds the wings of docs/development.md. */
class ArchitectureTest {
    private static final String ROOT = "dev.gatun.solver";
    private static final String LAUNCH = ROOT + ".launch";
    private static final JavaClasses SOLVER = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages(ROOT);

    /** Each uses only those on later lines. */
    private static final List<List<String>> WINGS = List.of(
            List.of("boot", "packaging"),
            List.of("cli"),
            List.of("launch", "workload"),
            List.of("rank"),
            List.of("diagnosis"),
            List.of("base"));

    private static String wing(JavaClass type) {
        return type.getPackageName().replaceFirst(ROOT + "\\.?(\\w*).*", "$1");
    }

    private static int line(JavaClass type) {
        return IntStream.range(0, WINGS.size())
                .filter(line -> WINGS.get(line).contains(wing(type)))
                .findFirst()
                .orElseThrow(() -> new AssertionError(type + " is in no wing"));
    }

    private static Stream<Dependency> uses() {
        return SOLVER.stream()
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .filter(use -> use.getTargetClass().getPackageName().startsWith(ROOT));
    }

    @Test
    void eachWingUsesOnlyThoseBelowIt() {
        assertThat(SOLVER).hasSizeGreaterThan(200);
        assertThat(uses().filter(use -> !wing(use.getOriginClass()).equals(wing(use.getTargetClass()))
                        && line(use.getTargetClass()) <= line(use.getOriginClass())))
                .isEmpty();
    }

    @Test
    void noPackagesUseEachOther() {
        slices().matching(ROOT + ".(**)").should().beFreeOfCycles().check(SOLVER);
    }

    @Test
    void noWorkloadUsesAnotherButForThePlate() {
        assertThat(uses().map(use -> use.getOriginClass().getPackageName() + " "
                                + use.getTargetClass().getPackageName())
                        .map(pair -> pair.replace(ROOT + ".", ""))
                        .filter(pair -> pair.matches("workload\\.(\\w+) workload\\.(?!(\\1|driver|storage)$).*")))
                .containsOnly("workload.multigrid workload.jacobi");
    }

    /** Released reports have a key of fft's, and no key that names their workload. */
    @Test
    void nothingBelowTheWorkloadsNamesOne() throws IOException {
        Path sources = Project.ROOT.resolve("solver/src/main/java/dev/gatun/solver");
        List<String> workloads = SystemFiles.children(sources.resolve("workload")).stream()
                .filter(folder -> !folder.matches("driver|storage"))
                .toList();
        Pattern name = Pattern.compile("(?i)\\bplate|gosa|(?<!cu)(" + String.join("|", workloads) + ")");
        List<String> naming = new ArrayList<>();
        try (Stream<Path> files = Files.walk(sources)) {
            for (Path file :
                    files.filter(Files::isRegularFile).map(sources::relativize).toList()) {
                if (workloads.stream().noneMatch(one -> file.startsWith("workload/" + one))
                        && !file.startsWith("cli")) {
                    name.matcher(Files.readString(sources.resolve(file)))
                            .results()
                            .forEach(word ->
                                    naming.add(file + ": " + word.group().toLowerCase(Locale.ROOT)));
                }
            }
        }
        assertThat(naming)
                .containsOnly(
                        "diagnosis/report/Report.java: fft",
                        "diagnosis/report/ReportDraft.java: fft",
                        "diagnosis/report/OlderReports.java: fft",
                        "diagnosis/report/OlderReports.java: jacobi");
    }

    @Test
    void whatReadsLinesScriptsAndLogsCannotRunThem() {
        noClasses()
                .that()
                .resideInAnyPackage(LAUNCH + ".line", LAUNCH + ".log")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(ProcessBuilder.class, Runtime.class, Commands.class)
                .check(SOLVER);
    }

    @Test
    void everyFaultIsListed() {
        assertThat(SOLVER.get(ROOT + ".diagnosis.faults.Fault").getAllSubclasses().stream()
                        .filter(fault -> !fault.getModifiers().contains(JavaModifier.ABSTRACT))
                        .map(JavaClass::getName))
                .hasSameSizeAs(Faults.ids());
    }

    @Test
    void theDiagnosisStartsNoProcessAndReadsNoFile() {
        noClasses()
                .that()
                .resideInAPackage(ROOT + ".diagnosis..")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(
                        System.class,
                        Runtime.class,
                        ProcessBuilder.class,
                        ProcessHandle.class,
                        Commands.class,
                        SystemFiles.class)
                .orShould()
                .dependOnClassesThat()
                .haveNameMatching("java\\.(io\\.\\w*File\\w*|nio\\.(file|channels)\\..*|net\\..*)|" + ROOT
                        + "\\.base\\.files\\..*")
                .orShould()
                .callMethodWhere(target(owner(resideInAPackage(ROOT + ".base.host")))
                        .and(not(target(owner(assignableTo(Record.class))))))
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
