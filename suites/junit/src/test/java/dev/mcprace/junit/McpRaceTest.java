package dev.mcprace.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mcprace.fixtures.FixtureServer;
import dev.mcprace.linearizability.Model;
import dev.mcprace.linearizability.Operation;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("process")
@ExtendWith(McpRaceExtension.class)
class McpRaceTest {
    /** Deposits add up, and a read gives their sum. */
    static final class Account implements Model<Long> {
        @Override
        public Long initial() {
            return 0L;
        }

        @Override
        public Optional<Long> step(Long sum, Operation operation) {
            return operation.name().equals("deposit")
                    ? Optional.of(sum + (Long) operation.input())
                    : Optional.of(sum).filter(same -> operation.unknown() || same.equals(operation.output()));
        }
    }

    @Test
    void aRaceFailsTheTestWithItsReport(McpRace race) {
        Report report = race.mainClass(FixtureServer.class, "--fault", "shared-serializer")
                .suites("mixed")
                .failFast()
                .run();

        assertThat(report.rules()).contains("reply/wrong-caller");
        assertThatThrownBy(report::assertPassed)
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("got the reply of");
        assertThat(Path.of("target/mcprace/McpRaceTest.aRaceFailsTheTestWithItsReport/report.html"))
                .exists();
    }

    @Test
    void theTestsOwnModelJudgesHistories(McpRace race) {
        race.mainClass(FixtureServer.class, "--fault", "unlocked-sum", "--dir", "{dir}")
                .allowWrites()
                .suites("state")
                .tools("deposit", "balance")
                .failFast()
                .severity("state/*", "off")
                .severity("state/model", "error")
                .model(
                        new Account(),
                        ToolOperation.of("deposit", "deposit").value("amount"),
                        ToolOperation.of("read", "balance").result("/total"));

        assertThat(race.run().toString()).contains("The history is not that of a Account");
    }

    @Test
    void aDeclaredRefusalIsNoFinding(McpRace race) {
        race.mainClass(FixtureServer.class, "--refuse-overlap", "--twin", "shared-buffer")
                .suites("mixed")
                .tools("echo")
                .severity("state/error-under-overlap", "error")
                .failFast();

        assertThat(race.run().rules()).containsExactly("state/error-under-overlap");
        race.busy("busy").run().assertPassed();
    }

    @Test
    void aServerThatCannotStartIsAnErrorAndNoPass() {
        assertThatThrownBy(() -> McpRace.create().command("no-such-server").run())
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("command not found");
    }
}
