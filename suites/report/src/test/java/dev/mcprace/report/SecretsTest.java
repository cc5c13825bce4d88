package dev.mcprace.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.world.TargetSpec;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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

    @ParameterizedTest
    @ValueSource(
            strings = {
                "k\\u002Bey/=\\u00E9-1234",
                "k+ey\\/=\\u00e9-1234",
                "k+ey/\\\\u003d\u00e9-1234",
                "k%2bey/%3D%C3%A9-1234"
            })
    void aSecretIsWithheldHoweverTheServerEscapesIt(String echoed) {
        assertThat(new Secrets(with(Map.of("KEY", "k+ey/=\u00e9-1234"))).scrub("<" + echoed + ">"))
                .isEqualTo("<[withheld]>");
    }

    @Test
    void aClippedSecretIsWithheldAndALookalikeIsNot() {
        assertThat(new Secrets(with(Map.of("KEY", "0123456789abcdef")))
                        .scrub("0123456789... ...6789abcdef 0123456789x"))
                .isEqualTo("[withheld]... ...[withheld] 0123456789x");
    }

    @ParameterizedTest
    @CsvSource({
        "http://admin:p@ssw0rd-Xq77Zk@127.0.0.1/mcp, http://[withheld]@127.0.0.1/mcp",
        "http://admin:short@127.0.0.1:{port}/mcp?v=2&api_key=k3Y, http://[withheld]@127.0.0.1:{port}/mcp?v=2&api_key=[withheld]",
        "http://127.0.0.1/mcp?user=a@b, http://127.0.0.1/mcp?user=a@b"
    })
    void aUrlIsShownWithoutItsCredentialsHoweverShort(String url, String shown) {
        TargetSpec target = new TargetSpec(List.of(), url, Map.of(), Map.of(), null);

        assertThat(new Secrets(target).withhold(target).url()).isEqualTo(shown);
        assertThat(new Secrets(target).scrub("cannot reach " + url)).isEqualTo("cannot reach " + shown);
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

    @Test
    void aPasswordIsWithheldWhateverTheUserIsCalled() {
        assertThat(Secrets.withoutPassword("mysql://app@srv:a b@c@127.0.0.1:3306/shop"))
                .isEqualTo("mysql://app@srv:[withheld]@127.0.0.1:3306/shop");
        assertThat(Secrets.withoutPassword("redis://127.0.0.1:6379/0")).isEqualTo("redis://127.0.0.1:6379/0");
    }
}
