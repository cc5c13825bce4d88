package dev.mcprace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mcprace.base.Json;
import dev.mcprace.catalog.Schemas;
import dev.mcprace.config.YamlDocument;
import dev.mcprace.report.Secrets;
import dev.mcprace.report.Stored;
import dev.mcprace.world.TargetSpec;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClientConfigurationTest {
    private static final Map<String, String> ENVIRONMENT =
            Map.of("TOKEN", "s3cret-value", "MCPRACE_INPUT_API_KEY", "s3cret-value");
    private static final Map<String, String> FILES = Map.of(
            ".mcp.json", """
        {"mcpServers": {
          "other": {"command": "x"},
          "notes": {"command": "node", "args": ["caf\u00e9.js", "${UNSET:-{dir}}"], "env": {"KEY": "${TOKEN}"}}}}
        """,
            "mcp.json", """
        // VS Code
        {"inputs": [{"id": "api-key", "password": true}],
         "servers": {
          "notes": {"type": "stdio", "command": "node", "args": ["caf\u00e9.js", "{dir}",], /* why */ "env": {"KEY": "${input:api-key}"},},
        }}
        """,
            "config.toml", """
        model = "any"
        [mcp_servers.notes]
        command = "node"
        args = ["caf\u00e9.js", '{dir}']
        [mcp_servers.notes.env]
        KEY = "s3cret-value"
        """);

    @TempDir
    Path folder;

    private TargetSpec read(String name, String text, Charset charset, String server) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return new ClientConfiguration(Files.writeString(folder.resolve(name), text, charset), ENVIRONMENT)
                .target(server, true);
    }

    @ParameterizedTest
    @CsvSource({"UTF-8, false", "UTF-8, true", "UTF-16LE, true", "UTF-16BE, true", "UTF-16LE, false"})
    void everyFormatReadsAlikeHoweverItWasSaved(Charset charset, boolean mark) throws IOException {
        for (Map.Entry<String, String> file : FILES.entrySet()) {
            TargetSpec target = read(
                    file.getKey(), (mark ? "\uFEFF" : "") + file.getValue().replace("\n", "\r\n"), charset, "notes");

            assertThat(target.command()).containsExactly("node", "caf\u00e9.js", "{dir}");
            assertThat(target.env()).isEqualTo(Map.of("KEY", "s3cret-value"));
        }
    }

    @Test
    void workspaceVariablesAndAnEnvFileAreRead() throws IOException {
        Files.writeString(folder.resolve(".env"), "# comment\r\nexport A=\"one two\"\r\nB=2 # why\r\n");
        TargetSpec target = read(
                ".vscode/mcp.json",
                "{\"servers\":{\"s\":{\"command\":\"${workspaceFolder}/run\",\"args\":[\"${env:TOKEN}\"],\"envFile\":\".env\"}}}",
                UTF_8,
                null);

        assertThat(target.env()).isEqualTo(Map.of("A", "one two", "B", "2"));
        assertThat(new Secrets(target).withhold(target).command()).containsExactly(folder + "/run", Secrets.WITHHELD);
    }

    @Test
    void codexHeadersComeFromVariables() throws IOException {
        TargetSpec target = read(
                "config.toml",
                "[mcp_servers.s]\nurl = 'http://127.0.0.1:1/mcp'\nbearer_token_env_var = 'TOKEN'\nenv_http_headers = {X-Key = 'TOKEN'}\n",
                UTF_8,
                "s");

        assertThat(target.headers()).isEqualTo(Map.of("Authorization", "Bearer s3cret-value", "X-Key", "s3cret-value"));
    }

    @Test
    void whatIsWrongIsNamed() {
        assertThatThrownBy(() -> read("a.json", FILES.get(".mcp.json"), UTF_8, "note"))
                .hasMessageContaining("Did you mean 'notes'?");
        assertThatThrownBy(() -> read("a.json", FILES.get(".mcp.json"), UTF_8, null))
                .hasMessageContaining("pick one with --server");
        assertThatThrownBy(() -> read("a.json", FILES.get(".mcp.json").replace("TOKEN", "GONE"), UTF_8, "notes"))
                .hasMessageContaining("the variable GONE");
        assertThatThrownBy(() -> read("a.json", "{\n\"a\": s3cret_value}", UTF_8, "notes"))
                .hasMessageContaining("a.json:2: not valid JSON")
                .hasMessageNotContaining("s3cret");
        assertThatThrownBy(() -> read("a.json", "{\"a\": }", UTF_8, "notes")).hasMessageNotContaining("here");
        assertThatThrownBy(() -> read("a.json", "{\"servers\": {\"notes\": {\"command\": \"\"}}}", UTF_8, "notes"))
                .hasMessageContaining("its command is empty");
    }

    @Test
    void initWritesAFileThatFitsItsSchemaAndThatPlanReads() throws IOException {
        Path file = folder.resolve("mcprace.yaml");
        Fixtures.Result init = Fixtures.mcprace(
                "init", "--settings", file, "--env", "HOME=s3cret-value", Fixtures.words("--twin lost-update"));

        assertThat(init.code()).as(init.err()).isZero();
        assertThat(Files.readString(file))
                .contains("#   add_note: may write", "\nallow-writes: true")
                .doesNotContain("s3cret");
        assertThat(Schemas.validate(
                        Json.parse(Stored.text(folder.resolve(SettingsSchema.FILE))),
                        new YamlDocument(file).root().json))
                .contains(List.of());
        assertThat(Fixtures.mcprace("plan", "--settings", file).out()).contains("call  add_note");
        assertThat(Fixtures.mcprace("init", "--settings", file, "--", "x").err())
                .contains("--force");
    }

    @Test
    void thePublishedSchemaIsCurrentAndKnowsEveryKey() throws IOException {
        Path published = Fixtures.ROOT.resolve("docs").resolve(SettingsSchema.FILE);
        if (System.getenv("UPDATE_DOCS") != null) {
            Files.writeString(published, Json.pretty(SettingsSchema.json()));
        }
        assertThat(published).hasContent(Json.pretty(SettingsSchema.json()));
        assertThat(Configuration.OWN_KEYS).allMatch(SettingsSchema.json().path("properties")::has);
    }
}
