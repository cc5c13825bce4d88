package dev.mcprace.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.artifact.Snapshot;
import dev.mcprace.base.Json;
import dev.mcprace.history.Event;
import dev.mcprace.wire.Frame;
import dev.mcprace.world.SecretNames;
import dev.mcprace.world.Setup;
import dev.mcprace.world.TargetSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The secrets of arguments and of starting files. */
class SecretSourcesTest {
    private static final TargetSpec PLAIN = new TargetSpec(List.of(), null, Map.of(), Map.of(), null);

    private static Secrets of(JsonNode arguments) {
        return new Secrets(
                PLAIN.hiding(new SecretFinder("cases").inArguments(arguments).found()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"password", "newPassword", "API_KEY", "apiKey", "client_secret", "x-auth-token", "pin"})
    void theseFieldsHoldSecrets(String field) {
        assertThat(SecretNames.ofField(field)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"key", "author", "keyword", "max_tokens", "pageToken", "progressToken", "passenger"})
    void theseDoNot(String field) {
        assertThat(SecretNames.ofField(field)).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            password=admin, by admin         | password=[withheld], by admin
            {"password": "admin"}            | {"password": "[withheld]"}
            {\\"pin\\":42,\\"id\\":42}       | {\\"pin\\":\\"[withheld]\\",\\"id\\":42}
            pin=421 spin=42                  | pin=421 spin=42
            not s3cr3t, but s3cr3ts          | not [withheld], but s3cr3ts
            """)
    void aShortSecretIsWithheldWhereItCanBeTold(String text, String shown) {
        assertThat(of(Json.object("password", "admin", "pin", 42, "token", "s3cr3t"))
                        .scrub(text))
                .isEqualTo(shown);
    }

    @Test
    void namedSecretsComeBackWithTheirTypes() {
        JsonNode arguments = Json.parse("""
                {"pin": 42, "count": 42, "credentials": {"login": "some-one-else"}, "password": ["a\\"b", "the password"],
                 "body": "{\\"cvv\\":123}", "note": "see postgres://me:pw@db/x"}""");
        Secrets secrets = of(arguments);
        JsonNode stored = secrets.named(arguments);

        assertThat(stored.toString()).doesNotContain("some-one", "the password", "123", ":pw@", "\"pin\":42");
        assertThat(stored.path("count").asInt()).isEqualTo(42);
        assertThat(secrets.scrub(stored)).isEqualTo(stored);
        assertThat(Withheld.refilled(stored, secrets.byName())).isEqualTo(arguments);
    }

    @Test
    void secretsThatStartOrEndAlikeAreEachFound() {
        Secrets secrets = of(Json.object("password", List.of("shared-start", "shared-start-aa", "other-start-aa")));

        assertThat(secrets.scrub("shared-start-zz shared-start-aa shared-st... ...r-start-aa shared-stop"))
                .isEqualTo("[withheld]-zz [withheld] [withheld]... ...[withheld] shared-stop");
    }

    @Test
    void aReplyGivesItsTokenButNotTheSchemaOfOne() {
        Frame frame = Frame.of("""
                {"id":1,"result":{"password":{"type":"string"},"note":"Invalid token: expired","text":"{\\"token\\":\\"abc\\"}"}}""");

        assertThat(new SecretFinder("")
                        .in(new Event.Received(0, 0, 0, frame, null))
                        .found())
                .map(secret -> secret.value())
                .containsExactly("abc");
    }

    @Test
    void aShortPasswordIsWithheldFromACommandAndATemplate() {
        TargetSpec target = new TargetSpec(
                List.of("serve", "--password", "abc", "--key", "id"),
                null,
                Map.of("DB", "x://me:pw@h/{dir}"),
                Map.of(),
                null);
        TargetSpec stored = new Secrets(target).withhold(target);

        assertThat(stored.command()).containsExactly("serve", "--password", "[withheld]", "--key", "id");
        assertThat(stored.env()).containsEntry("DB", "x://me:[withheld]@h/{dir}");
    }

    @Test
    void aPrivateFileIsWithheldHoweverItComesBack(@TempDir Path start) throws IOException {
        byte[] binary = {0, 1, 2, 3, 4, 5, 6, 7, (byte) 0xff};
        Files.writeString(start.resolve(".env.local"), "MODE=production\nexport PEER='a b c d e'\nDATA=notes.json\n");
        Files.writeString(start.resolve("notes.json"), "[\"for all to read\"]");
        Files.write(start.resolve("store.p12"), binary);
        Path own = Files.createDirectory(start.resolve("own"));
        Files.setPosixFilePermissions(own, PosixFilePermissions.fromString("rwx------"));
        Files.writeString(own.resolve("people.json"), "[{\"id\":1,\"mail\":\"ann@example.org\"}]");
        Secrets secrets = new Secrets(PLAIN.with(new Setup(start.toString(), List.of(), null)));

        assertThat(secrets.scrub("MODE=production; a b c d e; ann%40example.org; "
                        + Base64.getEncoder().encodeToString(binary)))
                .isEqualTo("[withheld]; [withheld]; [withheld]; [withheld]");
        String harmless = "{\"id\":1} in production, notes.json is for all to read";
        assertThat(secrets.scrub(harmless)).isEqualTo(harmless);
        Map<String, byte[]> stored =
                secrets.scrub(Snapshot.of(start).plus(Map.of("copy", binary))).files();
        assertThat(List.of(".env.local", "store.p12", "own/people.json", "copy"))
                .allSatisfy(name -> assertThat(stored.get(name)).asString(UTF_8).isEqualTo("[withheld]\n"));
        assertThat(stored.get("notes.json")).asString(UTF_8).contains("for all to read");
    }
}
