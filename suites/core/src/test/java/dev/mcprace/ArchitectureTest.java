package dev.mcprace;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.syntax.ArchRuleDefinition;
import com.tngtech.archunit.library.dependencies.SlicesRuleDefinition;
import org.junit.jupiter.api.Test;

/** Holds the package rules of docs/architecture.md. */
class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.mcprace");

    @Test
    void packagesFormNoCycle() {
        SlicesRuleDefinition.slices()
                .matching("dev.mcprace.(*)..")
                .should()
                .beFreeOfCycles()
                .check(CLASSES);
    }

    @Test
    void pureLayersTouchNoTarget() {
        ArchRuleDefinition.noClasses()
                .that()
                .resideInAnyPackage(
                        "..check..",
                        "..workload..",
                        "..scenario..",
                        "..shrink..",
                        "..catalog..",
                        "..history..",
                        "..fuzz..",
                        "..compare..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "dev.mcprace.target",
                        "dev.mcprace.transport",
                        "dev.mcprace.run",
                        "dev.mcprace.serve",
                        "dev.mcprace.client")
                .check(CLASSES);
    }

    /** It has one worker on two cores, so a task that waits there can wait for ever. */
    @Test
    void nothingUsesTheCommonPool() {
        ArchRuleDefinition.noClasses()
                .should()
                .callMethodWhere(DescribedPredicate.describe(
                        "runs on the common pool",
                        call -> call.getName().matches("onExit|parallel|parallelStream|commonPool|delayedExecutor")))
                .check(CLASSES);
    }

    @Test
    void jqwikStaysInItsPackage() {
        ArchRuleDefinition.noClasses()
                .that()
                .resideOutsideOfPackage("..generate..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("net.jqwik..")
                .check(CLASSES);
    }
}
