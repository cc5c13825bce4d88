package example;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mcprace.junit.McpRace;
import dev.mcprace.junit.McpRaceExtension;
import dev.mcprace.junit.Report;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** mcprace's fixture server stands in for yours: mvn test -Dserver.jar=PATH/mcprace.jar */
@ExtendWith(McpRaceExtension.class)
class ServerRaceTest {
    private static final String JAR = System.getProperty("server.jar");
    private static final String MAIN = "dev.mcprace.fixtures.FixtureServer";

    @Test
    void overlappingCallsAreSafe(McpRace race) {
        race.command("java", "-cp", JAR, MAIN)
                .suites("mixed")
                .tools("echo")
                .run()
                .assertPassed();
    }

    @Test
    void aPlantedRaceIsFound(McpRace race) {
        Report report = race.command("java", "-cp", JAR, MAIN, "--fault", "half-built-result")
                .suites("mixed")
                .failFast()
                .run();

        assertTrue(report.rules().contains("reply/output-schema"), report::toString);
    }
}
