package dev.mcprace;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.syntax.ArchRuleDefinition;
import dev.mcprace.base.Text;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the package rules of docs/reference/architecture.md. */
class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.mcprace");

    /** In the order in which data flows. Each may use only those before it. */
    private static final List<String> ORDER = List.of(
            "base",
            "linearizability",
            "wire",
            "artifact",
            "history",
            "world",
            "catalog",
            "scenario",
            "generate",
            "model",
            "compare",
            "workload",
            "check",
            "fuzz",
            "run",
            "learn",
            "confirm",
            "campaign",
            "auth",
            "transport",
            "backend",
            "target",
            "serve",
            "client",
            "report",
            "config",
            "recording");

    private static final String[] REAL_SIDE =
            packages("recording", "auth", "transport", "backend", "target", "serve", "client");

    private static String[] packages(String... names) {
        return Stream.of(names).map(name -> "dev.mcprace." + name).toArray(String[]::new);
    }

    private static void forbid(String[] users, String... used) {
        ArchRuleDefinition.noClasses()
                .that()
                .resideInAnyPackage(users)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(used)
                .check(CLASSES);
    }

    @Test
    void dataFlowsOneWay() {
        ArchRuleDefinition.classes()
                .should()
                .resideInAnyPackage(packages(ORDER.toArray(String[]::new)))
                .check(CLASSES);
        for (int i = 0; i < ORDER.size() - 1; i++) {
            forbid(
                    packages(ORDER.get(i)),
                    packages(ORDER.subList(i + 1, ORDER.size()).toArray(String[]::new)));
        }
    }

    @Test
    void whatRunsAScenarioNeitherMakesNorJudgesIt() {
        forbid(packages("run", "learn"), packages("check", "workload", "fuzz"));
        forbid(packages("check"), packages("workload", "generate"));
    }

    @Test
    void generatorsAndChecksDoNotTouchTheWorld() {
        forbid(
                packages("catalog", "scenario", "generate", "model", "compare", "workload", "check", "fuzz"),
                packages("world"));
    }

    @Test
    void theEngineKnowsTheWorldOnlyByItsInterfaces() {
        forbid(packages("campaign", "report", "config"), REAL_SIDE);
    }

    /** Or else a campaign would not repeat from its seed. Jobs are whole campaigns side by side, and the seal needs a secret key. */
    @Test
    void onlyTheRealSideReadsTheTimeOrStartsAnything() {
        ArchRuleDefinition.noClasses()
                .that()
                .resideOutsideOfPackages(REAL_SIDE)
                .and()
                .haveNameNotMatching(".*\\.(base\\.Threads|campaign\\.Jobs|report\\.Seal|linearizability\\..*)")
                .should()
                .callCodeUnitWhere(
                        DescribedPredicate.describe(
                                "is not repeatable",
                                call -> call.getTarget()
                                        .getFullName()
                                        .matches(
                                                "java\\.lang\\.(System\\.(nanoTime|currentTimeMillis)|Thread\\.(<init>|sleep)|Math\\.random|ProcessBuilder\\.).*|java\\.time\\.\\w+\\.now.*"
                                                        + "|java\\.util\\.((Splittable)?Random\\.<init>\\(\\)|UUID\\.randomUUID.*|concurrent\\.ThreadLocalRandom.*)|java\\.security\\.SecureRandom.*")))
                .check(CLASSES);
    }

    /** Words may suggest an argument or withhold a tool. They never reach a verdict. */
    @Test
    void noCheckReadsEnglish() {
        ArchRuleDefinition.noClasses()
                .that()
                .resideInAnyPackage(packages("wire", "history", "model", "compare", "check", "run", "confirm"))
                .should()
                .dependOnClassesThat()
                .haveNameMatching(".*\\.(Wording|Hazards|generate\\.Field)")
                .orShould()
                .callMethod(Text.class, "words", String.class)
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
    void jqwikStaysWithTheGenerators() {
        ArchRuleDefinition.noClasses()
                .that()
                .resideOutsideOfPackages(packages("generate", "workload", "fuzz"))
                .should()
                .dependOnClassesThat()
                .resideInAPackage("net.jqwik..")
                .check(CLASSES);
    }
}
