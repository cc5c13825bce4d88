package dev.mcprace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.base.Json;
import dev.mcprace.fixtures.FixtureServer;
import dev.mcprace.report.FindingFile;
import dev.mcprace.report.Stored;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A replay keeps to the same policy as a run, and gets back what was withheld. */
class ReplaySafetyTest {
    private static final String SECRET = "open-sesame-1";

    @TempDir
    static Path folder;

    private static Path settings;
    private static Path finding;

    @BeforeAll
    static void find() throws IOException {
        Files.createDirectory(folder.resolve("start"));
        settings = Files.writeString(
                folder.resolve("mcprace.yaml"),
                Json.object(
                                "command",
                                        Fixtures.target("--fault lost-update").command(),
                                "start-folder", "start",
                                "env", Map.of("BODY", SECRET),
                                "values", Map.of("body", List.of(SECRET)),
                                "skip-tool", List.of("delete_note"),
                                "allow-writes", true,
                                "fail-fast", true)
                        .toString());
        Path out = folder.resolve("out");
        Fixtures.Result run = Fixtures.mcprace(
                "run", "--settings", settings, "--skip-tool", "get_note", "--suite", "state", "--out", out);
        assertThat(run.code()).as(run.out()).isEqualTo(1);
        assertThat(Fixtures.report(out).path("untestedTools").fieldNames())
                .toIterable()
                .contains("delete_note", "get_note");
        finding = out.resolve(Fixtures.report(out).at("/findings/0/file").asText());
    }

    @Test
    void aFindingAboutProcessesIsNotReplayedOnAServerThatIsNotOurs() {
        Path out = folder.resolve("orphan");
        Fixtures.mcprace("run", "--suite", "lifecycle", "--out", out, Fixtures.words("--fault outlives-input"));
        Fixtures.Result replay = Fixtures.mcprace("replay", out, "--url", "http://127.0.0.1:1/mcp");
        assertThat(replay.code()).isEqualTo(2);
        assertThat(replay.err()).contains("mcprace has to launch it");
    }

    private static Path changed(String name, UnaryOperator<String> change) throws IOException {
        return Files.writeString(folder.resolve(name), change.apply(Stored.text(finding)));
    }

    @Test
    void aSecretInACallIsStoredByNameAndFilledInAgain() {
        assertThat(Stored.text(finding)).contains("[withheld:BODY]").doesNotContain(SECRET);
        assertThat(FindingFile.read(finding)
                        .refilled(Map.of("BODY", SECRET))
                        .scenario()
                        .toString())
                .contains(SECRET);
        assertThat(Fixtures.mcprace("replay", finding).err()).contains("BODY was withheld");
    }

    @Test
    void theSettingsSupplyTheSetUpOfAFindingFromAnotherMachine() throws IOException {
        Path moved = changed(
                "moved.json", text -> text.replace(folder.resolve("start").toString(), "/elsewhere/start"));
        Fixtures.Result replay = Fixtures.mcprace("replay", moved, "--settings", settings);

        assertThat(replay.code()).as(replay.err()).isEqualTo(1);
    }

    @Test
    void aSkippedToolIsNotCalled() {
        Fixtures.Result replay = Fixtures.mcprace("replay", finding, "--settings", settings, "--skip-tool", "add_note");

        assertThat(replay.code()).isEqualTo(2);
        assertThat(replay.err()).contains("'add_note'", "named by --skip-tool");
    }

    @Test
    @RealProcesses
    void aForeignFileCannotPassAWriteOffAsARead(@TempDir Path real) throws IOException {
        Path forged = changed(
                "forged.json",
                text -> text.replaceAll("(\"writes\" ?: ?)true", "$1false")
                        .replaceAll("(\"folder\" ?: ?)\"[^\"]*\"", "$1null"));
        Fixtures.Result replay = Fixtures.real(
                "replay",
                forged,
                "--env",
                "BODY=" + SECRET,
                "--",
                FixtureServer.command("--twin", "lost-update", "--dir", real.toString()));

        assertThat(replay.err()).contains("writing needs throwaway state");
        assertThat(real).isEmptyDirectory();
    }
}
