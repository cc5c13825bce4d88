package dev.mcprace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.campaign.Campaign;
import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.Grading;
import dev.mcprace.campaign.Settings;
import dev.mcprace.campaign.StateOptions;
import dev.mcprace.campaign.Verdict;
import dev.mcprace.check.Rule;
import dev.mcprace.confirm.Finding;
import dev.mcprace.fixtures.FixtureServer;
import dev.mcprace.report.Stored;
import dev.mcprace.simulation.SimulatedWorld;
import dev.mcprace.target.RealWorld;
import dev.mcprace.world.Instance;
import dev.mcprace.world.StateStore;
import dev.mcprace.world.World;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What only {@code mcprace.yaml} and the state options can ask for. */
class ConfigurationTest {
    @TempDir
    Path folder;

    private final AtomicInteger checks = new AtomicInteger();

    private Fixtures.Result run(String yaml, Object... words) throws IOException {
        return runIn(new SimulatedWorld(1), yaml, words);
    }

    private Fixtures.Result runIn(World world, String yaml, Object... words) throws IOException {
        Path file = Files.writeString(folder.resolve("mcprace.yaml"), yaml);
        return Fixtures.in(
                world,
                "run",
                "--settings",
                file,
                "--out",
                folder.resolve("out"),
                "--seed",
                1,
                "--suite",
                "state",
                "--allow-writes",
                Stream.of(words)
                        .flatMap(word -> word instanceof List<?> list ? list.stream() : Stream.of(word))
                        .toList());
    }

    private CampaignResult searchFor(Rule rule, String fixture, String yaml, String verify, int seconds)
            throws IOException {
        Configuration configuration = new Configuration(Files.writeString(folder.resolve("mcprace.yaml"), yaml));
        Settings plain = Fixtures.settings(fixture, "state", null, seconds, 10);
        return Campaign.run(
                new SimulatedWorld(1, this::check),
                new Settings(
                        plain.target().with(configuration.setup()),
                        plain.policy(),
                        plain.budget(),
                        1,
                        plain.suites(),
                        null,
                        plain.timeouts(),
                        Grading.DEFAULT,
                        false,
                        new StateOptions(configuration.hints(), verify, configuration.operations())),
                Fixtures.until(rule));
    }

    @Test
    void aStateFindingKeepsItsFolderAndIsJudgedAgainOfflineAndByReplay() throws IOException {
        Fixtures.Result result =
                run("fail-fast: true\nskip-tool: delete_note\n", Fixtures.words("--fault lost-update"));
        JsonNode finding = Fixtures.report(folder.resolve("out")).at("/findings/0");
        Path file = folder.resolve("out").resolve(finding.path("file").asText());

        assertThat(result.code()).as(result.out()).isEqualTo(1);
        assertThat(folder.resolve("out")
                        .resolve(finding.path("folder").asText())
                        .resolve("notes.json"))
                .exists();
        assertThat(Fixtures.mcprace(
                                "check",
                                file.resolveSibling(Json.parse(Stored.text(file))
                                        .path("history")
                                        .asText()))
                        .out())
                .endsWith(": not-linearizable\n");
        assertThat(Fixtures.mcprace("replay", file, "--fail-fast").code()).isEqualTo(1);
        assertThat(Fixtures.mcprace("replay", file, "--times", 2, Fixtures.words("--twin lost-update"))
                        .code())
                .isZero();
    }

    @Test
    void theUsersOwnCheckFindsDriftAndPassesTheTwin() throws IOException {
        assertThat(Fixtures.describe(searchFor(Rule.VERIFY_FAILS, "--fault unlocked-project", "", "check {dir}", 60)))
                .contains("artifact/verify", "is not in the index");
        checks.set(0);
        CampaignResult twin = searchFor(Rule.VERIFY_FAILS, "--twin unlocked-project", "", "check {dir}", 0);

        assertThat(twin.findings()).isEmpty();
        assertThat(twin.verdict()).isEqualTo(Verdict.PASS);
        assertThat(checks).hasValueGreaterThan(10);
    }

    /** Stands in for a user's command: every slice is in the index. */
    private Instance.Finished check(String command, StateStore store) {
        checks.incrementAndGet();
        Map<String, byte[]> files = store.snapshot().files();
        String index = new String(files.getOrDefault("index.json", new byte[0]), UTF_8);
        return files.keySet().stream()
                .filter(name -> name.endsWith(".slice") && !index.contains(name.replace(".slice", "")))
                .findFirst()
                .map(name -> new Instance.Finished(1, name + " is not in the index"))
                .orElse(new Instance.Finished(0, ""));
    }

    @Test
    void aModelJudgesLongHistories() throws IOException {
        String yaml =
                "model:\n  name: counter\n  operations:\n    add: {tool: deposit, value: amount}\n    read: {tool: balance, result: total}\n";

        assertThat(Fixtures.describe(searchFor(Rule.MODEL_VIOLATED, "--fault unlocked-sum", yaml, null, 60)))
                .contains("state/model", "cannot follow");
        CampaignResult twin = searchFor(Rule.MODEL_VIOLATED, "--twin unlocked-sum", yaml, null, 0);

        assertThat(twin.findings()).isEmpty();
        assertThat(twin.verdict()).isEqualTo(Verdict.PASS);
        // The same run with a wrong mapping fails, so the twin's histories were judged.
        assertThat(searchFor(
                                Rule.MODEL_VIOLATED,
                                "--twin unlocked-sum",
                                yaml.replace("value: amount}", "value: amount, arguments: {amount: 1}}")
                                        .replace("counter", "register")
                                        .replace("add:", "write:"),
                                null,
                                8)
                        .findings())
                .extracting(Finding::rule)
                .contains(Rule.MODEL_VIOLATED);
    }

    @Test
    void whatTheUserMasksOrCallsAFailureIsNoFinding() throws IOException {
        List<String> retries = Fixtures.words("--generated locking=optimistic-retry,traits=attempts,storage=memory");
        List<String> refuses = Fixtures.words("--generated awkward:occ:saved,storage=memory");

        assertThat(run("seed: 1", retries).out()).contains("WARNING state/odd-reply", "tries");
        assertThat(run("masks: [tries]", retries).out()).contains("PASS: 0 errors, 0 warnings");
        assertThat(run("time: 5s\nfailed: ['\"saved\":false']", refuses).out())
                .contains("WARNING state/error-under-overlap", "error=");
        assertThat(run("busy: ['\"saved\":false']", refuses).out()).contains("PASS: 0 errors, 0 warnings");
    }

    @Test
    void aHostsOwnEndpointsAreRacedAgainstItsToolListUnlessTheLagIsDeclared() throws IOException {
        String yaml = """
                skip-tool: [add_server, remove_server]
                fail-fast: yes
                operations:
                  attach: {http: "PUT http://127.0.0.1:{port}/servers/{marker}"}
                  detach: {http: "DELETE http://127.0.0.1:{port}/servers/{marker}", after: attach}
                """;

        assertThat(run(yaml + "time: 2m\n", Fixtures.words("http --fault debounced-registry"))
                        .out())
                .containsPattern("(?s)state/stale-read.*(attach|detach) had returned");
        Fixtures.Result declared = run(yaml + "settle: 1s\n", Fixtures.words("http --fault debounced-registry"));

        assertThat(declared.code()).as(declared.out()).isZero();
        assertThat(Fixtures.report(folder.resolve("out")).path("findings")).isEmpty();
        assertThat(Fixtures.report(folder.resolve("out"))
                        .at("/stats/tools/attach/accepted")
                        .asInt())
                .isGreaterThan(10);
    }

    @Test
    void twoProcessesAreAnErrorOnceTheUserSaysThatTheyShareAFolder() throws IOException {
        assertThat(searchFor(Rule.LOST_UPDATE, "--fault process-lock-only", "shared-folder: true", null, 60)
                        .findings())
                .anyMatch(finding -> finding.rule() == Rule.LOST_UPDATE
                        && finding.smallest().scenario().start().twoProcesses());
    }

    @Test
    void theStartingFolderSetUpCallsAndValuePoolsReachTheServer() throws IOException {
        Files.writeString(
                Files.createDirectory(folder.resolve("seed")).resolve("notes.json"),
                "[{\"id\":\"n-1\",\"number\":1,\"title\":\"from the folder\"}]");
        String yaml =
                "start-folder: seed\nsetup:\n  - {tool: add_note, arguments: {title: from the call, body: b}}\nvalues:\n  add_note.body: [from the pool]\n";

        CampaignResult outcome = searchFor(Rule.LOST_UPDATE, "--fault lost-update", yaml, null, 60);

        assertThat(new String(
                        outcome.findings()
                                .get(0)
                                .smallest()
                                .evidence()
                                .files()
                                .files()
                                .get("notes.json"),
                        UTF_8))
                .contains("from the folder", "from the call", "from the pool");
    }

    @Test
    @RealProcesses
    void stateThatOutlivesItsScratchFolderStopsTheWriting() throws IOException {
        Fixtures.Result result = runIn(
                RealWorld.INSTANCE,
                "",
                "--env",
                "UNUSED={dir}",
                "--",
                FixtureServer.command("--twin", "lost-update", "--dir", folder.toString()));

        assertThat(result.code()).isEqualTo(3);
        assertThat(result.out().replace('\n', ' ')).contains("keeps state somewhere real");
    }

    @Test
    @RealProcesses
    void nothingIsErasedWhileNoReadAndNoFileShowsWhereWritesGo() throws IOException {
        Path notes = Files.writeString(
                folder.resolve("notes.json"), "[{\"id\":\"n-1\",\"number\":1,\"title\":\"precious\"}]");
        runIn(
                RealWorld.INSTANCE,
                "skip-tool: [list_notes, get_note]\nvalues: {id: [n-1]}\ntime: 6s",
                "--env",
                "UNUSED={dir}",
                "--",
                FixtureServer.command("--twin", "lost-update", "--dir", folder.toString()));

        assertThat(notes).content().contains("precious", "zq");
    }

    @Test
    void aCheckThatNeverRanIsNoPass() {
        Fixtures.Result result = Fixtures.mcprace(
                "run",
                "--allow-writes",
                "--verify",
                "false",
                "--suite",
                "mixed",
                "--revision",
                "2025-11-25",
                "--time",
                "4s",
                "--out",
                folder,
                Fixtures.words("--twin banner"));

        assertThat(result.code()).as(result.out()).isEqualTo(3);
        assertThat(result.out()).contains("--verify command never ran");
    }

    @Test
    @RealProcesses
    void realStateIsJudgedByMarkersAndKeepsWhatWasThere() throws IOException {
        Path notes = Files.writeString(
                folder.resolve("notes.json"), "[{\"id\":\"n-1\",\"number\":1,\"title\":\"precious\"}]");

        Fixtures.Result result = runIn(
                RealWorld.INSTANCE,
                "allow-real-state: true\nfail-fast: true",
                "--",
                FixtureServer.command("--fault", "lost-update", "--dir", folder.toString()));

        assertThat(result.out()).contains("state/lost-update", "cannot be reset");
        assertThat(notes).content().contains("precious");
    }

    @Test
    void aUrlThatACommandDisplacesIsNamed() throws IOException {
        Fixtures.Result result =
                run("url: http://127.0.0.1:{port}/mcp", "--time", "1s", "--", FixtureServer.command("--dir", "{dir}"));

        assertThat(result.err()).contains("its 'url' is not used");
        assertThat(result.out()).contains("over stdio");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            time: 5s~alow-writes: true           | mcprace.yaml:2: unknown key 'alow-writes'. Did you mean 'allow-writes'?
            seed: 1~timeout: soon                | mcprace.yaml:2: Invalid value for 'timeout'
            seed: 1~masks: ['(']                 | mcprace.yaml:2: not a regular expression
            seed: 1~  reads: [                   | mcprace.yaml:2: not valid YAML
            env:~  A:\u00a0x~  B: y              | Line 2 has a no-break space
            model:~  name: registr               | mcprace.yaml:2: there is no model 'registr'. Did you mean 'register'?
            operations:~  a:~    htp: x          | mcprace.yaml:3: unknown key 'htp'. Did you mean 'http'?
            formatVersion: 9                     | format version 9
            """)
    void aMistakeNamesItsLineAndCause(String yaml, String message) throws IOException {
        Fixtures.Result result = run(yaml.replace('~', '\n'), "--", "true");

        assertThat(result.code()).isEqualTo(2);
        assertThat(result.err()).contains(message);
    }
}
