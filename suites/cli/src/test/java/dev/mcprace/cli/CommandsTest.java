package dev.mcprace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.mcprace.check.Checks;
import dev.mcprace.check.Rule;
import dev.mcprace.check.Suspicion;
import dev.mcprace.report.ConformancePage;
import dev.mcprace.report.HistoryFile;
import dev.mcprace.report.RuleCatalogue;
import dev.mcprace.report.Secrets;
import dev.mcprace.report.Stored;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The commands as a user meets them. */
@org.junit.jupiter.api.parallel.Isolated("it asserts that no child process is left")
class CommandsTest {
    @TempDir
    Path out;

    @Test
    void aFindingIsSavedAndReplaysUntilTheServerIsFixed() {
        Fixtures.Result run = Fixtures.mcprace(
                "run",
                "--fail-fast",
                "--suite",
                "mixed",
                "--seed",
                7,
                "--out",
                out,
                Fixtures.words("--fault shared-serializer"));
        JsonNode report = Fixtures.report(out);
        Path file = out.resolve(report.at("/findings/0/file").asText());

        assertThat(run.code()).isEqualTo(1);
        assertThat(run.out()).contains("ERROR reply/wrong-caller (must)", "mcprace replay " + file, "seed 7");
        assertThat(report.path("formatVersion").asInt()).isEqualTo(3);
        assertThat(report.path("verdict").asText()).isEqualTo("fail");
        assertThat(report.at("/stats/calls").asInt()).isPositive();
        assertThat(report.at("/findings/0/basis").asText()).isEqualTo("must");
        assertThat(Checks.judge(HistoryFile.read(out.resolve("histories/reply-wrong-caller-1.jsonl")))
                        .suspicions())
                .extracting(Suspicion::rule)
                .contains(Rule.WRONG_CALLER);
        assertThat(Fixtures.mcprace("replay", file).code()).isEqualTo(1);
        Fixtures.Result fixed = Fixtures.mcprace("replay", file, Fixtures.words("--twin shared-serializer"));
        assertThat(fixed.code()).isZero();
        assertThat(fixed.out()).contains("reproduced 0 of 20");
    }

    @Test
    void theDemoFindsItsRaces() {
        Fixtures.Result demo = Fixtures.mcprace("demo", "--fail-fast", "--time", "40s", "--out", out);

        assertThat(demo.code()).isZero();
        assertThat(demo.out()).contains("ERROR ", "the demo worked");
    }

    @Test
    void aRunWithNoToolOverlapIsInconclusiveUnlessOnlyTheProtocolWasAskedFor() {
        List<String> options = List.of(
                "--time",
                "6s",
                "--revision",
                "2025-11-25",
                "--out",
                out.toString(),
                "--skip-tool",
                "get_event",
                "--skip-tool",
                "get_analytics");
        Fixtures.Result run = Fixtures.mcprace("run", options, Fixtures.words("--twin shared-serializer"));

        assertThat(run.code()).isEqualTo(3);
        assertThat(run.out()).contains("No two accepted tool calls", "named by --skip-tool");
        assertThat(Fixtures.mcprace("run", "--suite", "protocol", options, Fixtures.words("--twin shared-serializer"))
                        .code())
                .isZero();
    }

    @Test
    void initKeepsTheOptionsThatItWasGiven() {
        Path file = out.resolve("mcprace.yaml");
        Fixtures.mcprace(
                "init",
                "--settings",
                file,
                "--skip-tool",
                "delete_note",
                "--time",
                "2m",
                "--allow-writes",
                Fixtures.words("--twin lost-update"));

        assertThat(Stored.text(file)).contains("\ntime: \"2m\"").containsOnlyOnce("\nallow-writes:");
        assertThat(Fixtures.mcprace("plan", "--settings", file).out())
                .contains("skip  delete_note: named by --skip-tool", "call  add_note");
    }

    @Test
    void anotherToolsReportIsNotReplaced() throws IOException {
        Files.writeString(out.resolve("report.json"), "{\"coverage\": 80}");

        assertRefused(Fixtures.mcprace("run", "--out", out, "--", "true"), "report.json was not written by mcprace");
    }

    @Test
    void planListsEveryPageOfTools() {
        Fixtures.Result plan = Fixtures.mcprace("plan", "--skip-tool", "wait", Fixtures.words("--twin banner"));

        assertThat(plan.out())
                .contains("call  echo: read-only", "skip  wait: named by --skip-tool", "call  last_echo", "2026-07-28");
    }

    @Test
    @RealProcesses
    void secretsStayOutOfAllOutputAndReplayAsksForThem() throws IOException {
        String fixture = "http --fault shared-serializer --token opensesame1";
        Fixtures.Result refused = Fixtures.real(
                "run", "--out", out, "--header", "Authorization: Bearer wrongwrong1", Fixtures.words(fixture));
        Fixtures.Result run = Fixtures.real(
                "run",
                "--fail-fast",
                "--suite",
                "mixed",
                "--out",
                out,
                "--header",
                "Authorization: Bearer opensesame1",
                Fixtures.words(fixture));

        assertThat(refused.code()).isEqualTo(2);
        assertThat(refused.err()).contains("401", "--header", Secrets.WITHHELD).doesNotContain("wrongwrong1");
        assertThat(run.code()).isEqualTo(1);
        try (Stream<Path> files = Files.walk(out)) {
            assertThat(files.filter(Files::isRegularFile).map(Stored::text))
                    .noneMatch(text -> text.contains("opensesame1"));
        }
        Fixtures.Result replay = Fixtures.real("replay", out.resolve("findings/reply-wrong-caller-1.json"));
        assertThat(replay.code()).isEqualTo(2);
        assertThat(replay.err()).contains("Authorization was withheld");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            --,no-such-server-anywhere                              | command not found
            --,sh,-c,echo it broke >&2; exit 7                      | (?s)code 7.*it broke
            --start-timeout,1s,--,sh,-c,echo waiting >&2; sleep 300 | (?s)stayed silent.*waiting
            --url,http://127.0.0.1:{port}/,--,sh,-c,exit 3,{port}   | (?s)before it listened.*code 3
            --url,ftp://127.0.0.1/?key=secret                       | /' is not an http
            --time,soon,--,true                                     | not a time
            --suite,mixd,--,true                                    | Did you mean 'mixed'
            --allow-writes,--,true                                  | throwaway state
            --seed,1                                                | no target
            """)
    @RealProcesses
    void badInputExitsTwoWithItsCause(String words, String cause) {
        assertRefused(Fixtures.real("run", "--out", out, List.of(words.split(","))), cause);
    }

    @Test
    @RealProcesses
    void aRefusedPortAndAUrlThatIsNotMcpAreNamed() throws IOException {
        HttpServer site = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        site.createContext("/", exchange -> {
            exchange.getResponseHeaders().set("Content-Type", "text/html");
            exchange.sendResponseHeaders(200, 0);
            try (exchange) {
                exchange.getResponseBody().write("<html>hello</html>".getBytes(UTF_8));
            }
        });
        site.start();
        String url = "http://127.0.0.1:" + site.getAddress().getPort() + "/";
        try {
            assertRefused(Fixtures.real("run", "--out", out, "--url", url), "(?s)not an MCP endpoint.*<html>");
        } finally {
            site.stop(0);
        }
        assertRefused(Fixtures.real("run", "--out", out, "--url", url), "cannot reach.*refused");
    }

    private static void assertRefused(Fixtures.Result result, String cause) {
        assertThat(result.code()).isEqualTo(2);
        assertThat(result.err()).containsPattern(cause).doesNotContain("\tat ");
        assertThat(ProcessHandle.current().descendants().filter(ProcessHandle::isAlive))
                .isEmpty();
    }

    @Test
    void theGeneratedPagesAreCurrent() throws IOException {
        for (Map.Entry<String, String> page : Map.of(
                        "docs/reference/rules.md",
                        RuleCatalogue.markdown(),
                        "docs/reference/conformance.md",
                        ConformancePage.markdown())
                .entrySet()) {
            if (System.getenv("UPDATE_DOCS") != null) {
                Files.writeString(Fixtures.ROOT.resolve(page.getKey()), page.getValue());
            }
            assertThat(Fixtures.ROOT.resolve(page.getKey())).hasContent(page.getValue());
        }
        assertThat(Fixtures.mcprace("rules", "frame/torn").out()).contains("one whole message");
        assertThat(Fixtures.mcprace("rules", "frame/tron").err()).contains("Did you mean 'frame/torn'");
    }
}
