package dev.mcprace.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.target.TargetSpec;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SecretsTest {
    private static TargetSpec with(Map<String, String> env, String... command) {
        return new TargetSpec(List.of(command), null, env, Map.of(), null);
    }

    @Test
    void aPasswordIsWithheldFromATemplateAndFromArguments() {
        TargetSpec target = with(
                Map.of("DB", "postgres://u:hunter2hunter2@h/db?cert={dir}/c"),
                "node",
                "--api-key",
                "open-sesame",
                "--port",
                "{port}");
        TargetSpec stored = new Secrets(target).withhold(target);

        assertThat(stored.env()).containsEntry("DB", "postgres://u:[withheld]@h/db?cert={dir}/c");
        assertThat(stored.command()).containsExactly("node", "--api-key", "[withheld]", "--port", "{port}");
    }

    @Test
    void aRevisionOrAToolsNameIsNoSecret() {
        Secrets secrets = new Secrets(with(Map.of("PROTO", "2025-11-25", "TOOLS", "add_note", "KEY", "open-sesame")))
                .sparing(Set.of("add_note"));

        assertThat(secrets.scrub("2025-11-25 add_note open-sesame")).isEqualTo("2025-11-25 add_note [withheld]");
    }

    @Test
    void aKeyOfManyLinesAndARawQueryValueAreWithheld() {
        Secrets secrets = new Secrets(new TargetSpec(
                List.of(),
                "http://127.0.0.1/mcp?key=abc+def/123==",
                Map.of("PEM", "first-line-1\nsecond-line-2"),
                Map.of(),
                null));

        assertThat(secrets.scrub("  first-line-1\n  second-line-2 ?key=abc+def/123=="))
                .isEqualTo("  [withheld]\n  [withheld] ?key=[withheld]");
    }
}
