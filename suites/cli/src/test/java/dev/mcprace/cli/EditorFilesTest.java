package dev.mcprace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.base.Text;
import dev.mcprace.report.Secrets;
import dev.mcprace.world.TargetSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files mean here what they mean to the editor or the person who wrote them. */
class EditorFilesTest {
    private static final Map<String, String> ENVIRONMENT = Map.of("HOME", "/home/ada", "TOKEN", "t-1");

    @TempDir
    Path project;

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(project.resolve(name).getParent());
        return Files.writeString(project.resolve(name), text.replace('`', '"'));
    }

    private TargetSpec read(String name, String text) throws IOException {
        return new ClientConfiguration(write(name, text), ENVIRONMENT).target(null, true);
    }

    @Test
    void yamlStaysAsTyped() throws IOException {
        Configuration file = new Configuration(write(
                "mcprace.yaml",
                "command: [uv, run, --python, 3.10, 007, no, 1e3]\nvalues: {code: [007, no, 12, true]}"));

        assertThat(file.command()).containsExactly("uv", "run", "--python", "3.10", "007", "no", "1e3");
        assertThat(file.hints().values().get("code")).hasToString("[\"007\", \"no\", 12, true]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        .codex/config.toml    | [mcp_servers.a]\\ncommand = `x`\\ndisabled_tools = [`add_note`, `gone`]
        .codex/config.toml    | [mcp_servers.a]\\ncommand = `x`\\nenabled_tools = [`list_notes`, `get_note`]
        .gemini/settings.json | {`mcpServers`: {`a`: {`command`: `x`, `excludeTools`: [`add_note`], `includeTools`: [`add_note`, `list_notes`]}}}
        .gemini/settings.json | {`mcpServers`: {`a`: {`command`: `x`, `includeTools`: [`list_notes()`]}}}
        """)
    void aToolThatIsTurnedOffIsNeverCalled(String name, String text) throws IOException {
        Fixtures.Result result = Fixtures.mcprace(
                "run",
                "--seed",
                1,
                "--out",
                project.resolve("out"),
                "--allow-writes",
                "--allow-tool",
                "*",
                "--config",
                write(name, text.replace("\\n", "\n")),
                Fixtures.words("--twin lost-update"));

        assertThat(result.out())
                .containsPattern("list_notes +\\d")
                .doesNotContainPattern("add_note +\\d")
                .contains("turned off in --config");
    }

    @Test
    void anEntrysOwnVariableStaysInItsArguments() throws IOException {
        TargetSpec entry = read(
                "claude.json",
                "{`mcpServers`: {`a`: {`command`: `x`, `args`: [`Authorization:${AUTH_HEADER}`, `${TOKEN}`, `$TOKEN`], `env`: {`AUTH_HEADER`: `Bearer ${TOKEN}`, `TOKEN`: `${TOKEN}`}}}}");

        assertThat(entry.command()).containsExactly("x", "Authorization:${AUTH_HEADER}", "t-1", "$TOKEN");
        assertThat(entry.env()).containsEntry("AUTH_HEADER", "Bearer t-1");
    }

    @Test
    void aProjectsServerStartsInTheProject() throws IOException {
        assertThat(read(".vscode/mcp.json", "{`servers`: {`a`: {`command`: `x`}}}")
                        .cwd())
                .isEqualTo(project.toString());
        assertThat(read(".vscode/mcp.json", "{`servers`: {`a`: {`command`: `x`, `cwd`: `api`}}}")
                        .cwd())
                .isEqualTo(project.resolve("api").toString());
        assertThat(read("claude.json", "{`mcpServers`: {`a`: {`command`: `x`}}}")
                        .cwd())
                .isNull();
    }

    @Test
    void anEnvFileIsReadAsVsCodeReadsIt() throws IOException {
        write(".env", "# A=0\r\nexport A=`a # b` # says `c`\r\nB='x\\ny'\nC=`x\\ny`\nD=d#e\nE=\nF: f=g \n");

        assertThat(read(
                                ".vscode/mcp.json",
                                "{`servers`: {`a`: {`command`: `x`, `envFile`: `${workspaceFolder}/.env`}}}")
                        .env())
                .isEqualTo(Map.of("A", "a # b", "B", "x\\ny", "C", "x\ny", "D", "d", "E", "", "F", "f=g"));
    }

    @Test
    void geminiTakesAVariableWithNoBraces() throws IOException {
        assertThat(read(
                                ".gemini/settings.json",
                                "{`mcpServers`: {`a`: {`command`: `x`, `env`: {`KEY`: `$TOKEN/${TOKEN}`}}}}")
                        .env())
                .containsEntry("KEY", "t-1/t-1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "`command`: `x`, `args`: [`y`], `env`: {`A`: `1`}",
                "`command`: {`path`: `x`, `args`: [`y`], `env`: {`A`: `1`}}"
            })
    void zedIsRead(String fields) throws IOException {
        TargetSpec entry = read(".zed/settings.json", "// Zed\n{`context_servers`: {`a`: {" + fields + "},}}");

        assertThat(entry.command()).containsExactly("x", "y");
        assertThat(entry.env()).containsEntry("A", "1");
    }

    @Test
    void aNulIsRefusedWithoutItsValue() throws IOException {
        Fixtures.Result result = Fixtures.mcprace(
                "plan",
                "--settings",
                write("mcprace.yaml", "env: {KEY: `hunter\\0two`}"),
                Fixtures.words("--twin lost-update"));

        assertThat(result.err()).contains("the variable KEY holds a NUL").doesNotContain("hunter");
        assertThat(result.code()).isEqualTo(2);
    }

    @Test
    void noClipShowsAPartOfASecret() {
        String secret = "Q" + "7QX".repeat(100);
        Secrets secrets = new Secrets(new TargetSpec(List.of("x"), null, Map.of("KEY", secret), Map.of(), null));

        assertThat(IntStream.range(0, 400)
                        .mapToObj(most -> secrets.scrub(Text.clip("bad key " + secret + " given", most))))
                .noneMatch(shown -> shown.contains("Q"));
    }
}
