package dev.gatun.solver;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.gatun.solver.host.Host;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses SOLVER = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.gatun.solver");

    @Test
    void dataFlowsOneWay() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("cli")
                .definedBy("..solver.cli")
                .layer("run")
                .definedBy("..solver.run")
                .layer("problem")
                .definedBy("..solver.problem")
                .layer("sweep")
                .definedBy("..solver.sweep")
                .layer("halo")
                .definedBy("..solver.halo")
                .layer("output")
                .definedBy("..solver.output")
                .layer("report")
                .definedBy("..solver.report")
                .layer("probe")
                .definedBy("..solver.probe")
                .layer("diagnosis")
                .definedBy("..solver.diagnosis")
                .layer("compare")
                .definedBy("..solver.compare")
                .layer("fft")
                .definedBy("..solver.fft")
                .layer("picture")
                .definedBy("..solver.picture")
                .layer("checkpoint")
                .definedBy("..solver.checkpoint")
                .whereLayer("picture")
                .mayOnlyAccessLayers("problem")
                .whereLayer("checkpoint")
                .mayOnlyAccessLayers("problem", "output", "report")
                .whereLayer("compare")
                .mayOnlyAccessLayers("report", "problem")
                .whereLayer("fft")
                .mayNotAccessAnyLayer()
                .whereLayer("probe")
                .mayOnlyAccessLayers("report")
                .whereLayer("diagnosis")
                .mayOnlyAccessLayers("report")
                .whereLayer("cli")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("run")
                .mayOnlyBeAccessedByLayers("cli")
                .whereLayer("problem")
                .mayNotAccessAnyLayer()
                .whereLayer("sweep")
                .mayOnlyAccessLayers("problem")
                .whereLayer("halo")
                .mayOnlyAccessLayers("problem")
                .whereLayer("output")
                .mayOnlyAccessLayers("problem", "sweep")
                .whereLayer("report")
                .mayOnlyAccessLayers("problem")
                .check(SOLVER);
        slices().matching("dev.gatun.solver.(*)..").should().beFreeOfCycles().check(SOLVER);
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
