package dev.mcprace.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.base.Json;
import dev.mcprace.report.Stored;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whole runs on a server that takes secrets from every source, and echoes them. */
@RealProcesses
class SecretsInOutputTest {
    private static final List<String> SERVER = List.of(
            "node",
            Fixtures.ROOT
                    .resolve("suites/cli/src/test/resources/servers/vault.cjs")
                    .toString());

    private static final List<String> PROGRAM = List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName());

    @TempDir
    Path folder;

    @Test
    void noSecretIsInAnyOutputAndTheFindingReplaysGivenThemAgain() throws IOException {
        Path start = Files.createDirectory(folder.resolve("start"));
        Files.writeString(start.resolve(".env"), "MODE=production\nUPSTREAM=Xk29-from-dotenv\n");
        Files.writeString(start.resolve("config.json"), "{\"colour\":\"ultramarine\",\"apiKey\":\"from-config\"}");
        Files.setPosixFilePermissions(
                Files.writeString(start.resolve("diary.txt"), "what the owner alone may read\n"),
                PosixFilePermissions.fromString("rw-------"));
        Path settings = Files.writeString(folder.resolve("mcprace.yaml"), """
                command: %s
                env: {DATA: "{dir}"}
                start-folder: start
                allow-writes: true
                setup:
                  - {tool: unlock, arguments: {passphrase: "open \\"sesame\\""}}
                examples:
                  - {tool: add_note, arguments: {text: "{marker}", password: hunter2, pin: 739184}}
                """.formatted(Json.tree(SERVER)));
        Path out = folder.resolve("out");
        List<Object> run = List.of(
                "run", "--settings", settings, "--env", "REGION=qx7", "--suite", "state", "--fail-fast", "--out", out);

        Fixtures.Result found = Fixtures.real(run);

        assertThat(found.code()).as(found.out() + found.err()).isEqualTo(1);
        assertThat(found.out() + found.err() + everythingIn(out))
                .doesNotContain("from-dotenv", "from-config", "owner alone", "sesame", "hunter2", "739184", "=qx7")
                .contains("ultramarine", "[withheld:cases.password]", "[withheld:setup.passphrase]", "--env REGION");
        Path finding = out.resolve(Fixtures.report(out).at("/findings/0/file").asText());
        List<Object> replay = List.of("replay", finding, "--times", 3, "--env", "REGION=qx7");
        assertThat(Fixtures.real(replay).err()).contains("withheld as a secret", "cases.password");
        assertThat(Fixtures.real(replay, "--settings", settings).code()).isEqualTo(1);
        Fixtures.Result byName = Fixtures.real(
                replay,
                List.of("--env", "cases.password=hunter2", "--env", "cases.pin=739184"),
                List.of("--env", "setup.passphrase=open \"sesame\""));
        assertThat(byName.code()).as(byName.err()).isEqualTo(1);
        assertThat(byName.out()).doesNotContain("hunter2", "739184");
    }

    private static String everythingIn(Path out) throws IOException {
        StringBuilder all = new StringBuilder();
        try (Stream<Path> files = Files.walk(out)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                all.append(Files.readString(file, ISO_8859_1));
            }
        }
        return all.toString();
    }

    @Test
    void aRecordingThatKeptItsSecretsPassesNoneOn() throws IOException {
        Path recording = record("--keep-secrets");
        assertThat(Stored.text(recording)).contains("hunter2", "739184");

        raceFrom(recording, List.of());
    }

    @Test
    void aRecordingWithholdsItsSecretsAndARunTakesThemByName() throws IOException {
        Path recording = record();
        assertThat(Stored.text(recording))
                .doesNotContain("hunter2", "739184", "sesame")
                .contains("[withheld:password]", "buy milk");
        assertThat(Fixtures.mcprace("check", recording).code()).isZero();

        raceFrom(recording, List.of("--env", "password=hunter2", "--env", "pin=739184"));
    }

    private void raceFrom(Path recording, List<String> secrets) throws IOException {
        Path out = folder.resolve("out");
        List<Object> given = List.of("--session", recording, "--env", "DATA={dir}");
        Fixtures.Result found = Fixtures.real(
                "run", given, secrets, "--allow-writes", "--suite", "state", "--fail-fast", "--out", out, "--", SERVER);

        assertThat(found.code()).as(found.out() + found.err()).isEqualTo(1);
        assertThat(found.out() + everythingIn(out)).doesNotContain("hunter2", "739184", "sesame");
        Fixtures.Result replay = Fixtures.real("replay", out, "--times", 3, given, secrets);
        assertThat(replay.code()).as(replay.err()).isEqualTo(1);
    }

    /** In a process of its own, since the proxy takes stdin and stdout. */
    private Path record(String... options) throws IOException {
        Path recording = folder.resolve("session.jsonl");
        Path calls = Files.writeString(folder.resolve("calls"), """
                {"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"unlock","arguments":{"passphrase":"open \\"sesame\\""}}}
                {"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"add_note","arguments":{"text":"buy milk","password":"hunter2","pin":739184}}}
                """);
        ProcessBuilder proxy = new ProcessBuilder(Stream.of(
                                PROGRAM,
                                List.of("record", "--out", recording.toString()),
                                List.of(options),
                                List.of("--"),
                                SERVER)
                        .flatMap(List::stream)
                        .toList())
                .redirectInput(calls.toFile())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        proxy.environment().put("DATA", folder.toString());
        assertThat(proxy.start().onExit()).succeedsWithin(Duration.ofMinutes(1));
        return recording;
    }
}
