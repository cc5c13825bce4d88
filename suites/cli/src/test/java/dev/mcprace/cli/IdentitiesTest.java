package dev.mcprace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.campaign.Campaign;
import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.Progress;
import dev.mcprace.campaign.Verdict;
import dev.mcprace.check.Severity;
import dev.mcprace.confirm.Finding;
import dev.mcprace.report.Stored;
import dev.mcprace.simulation.SimulatedWorld;
import dev.mcprace.world.World;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Users, credentials and settings, in the simulated world. The faults themselves are in planted-faults.csv. */
class IdentitiesTest {
    @TempDir
    Path dir;

    private Fixtures.Result run(String yaml, String fixture, Object... options) throws IOException {
        return Fixtures.mcprace(
                "run",
                "--seed",
                1,
                "--out",
                dir.resolve("out"),
                "--settings",
                Files.writeString(dir.resolve("mcprace.yaml"), yaml),
                List.of(options),
                Fixtures.words(fixture));
    }

    private static String prose(Fixtures.Result result) {
        return (result.out() + result.err()).replaceAll("\\s+", " ");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "http two-users --twin shared-reader --twin ownerless-tasks",
                "http two-users --twin shared-reader --json --sessionless",
                "sse two-users --twin lost-update",
                "http two-users --twin lost-update --twin unlocked-sum --noisy",
                "http two-users --twin answers-in-order --twin broadcast",
                "http two-users --twin ownerless-read --twin ownerless-rounds --counted-ids",
                "http two-users --twin global-project"
            })
    void privateAndSharedDataAreBothLegal(String fixture) {
        CampaignResult outcome = Fixtures.run(Fixtures.settings(fixture, "identity", null, 0, 10));

        assertThat(outcome.findings()).as(Fixtures.describe(outcome)).isEmpty();
        assertThat(outcome.verdict()).as(Fixtures.describe(outcome)).isEqualTo(Verdict.PASS);
        assertThat(outcome.stats().scenariosByWorkload()).containsKey("identity");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            time: 20s                       | 0 | WARNING identity/shared-setting
            session-settings: [set_project] | 1 | ERROR identity/shared-setting
            shared-settings: [set_project]  | 0 | 0 errors, 0 warnings
            shared-settings: [set_projekt]  | 2 | Did you mean 'set_project'?
            """)
    void aSettingCanBeDeclaredEitherWay(String yaml, int code, String said) throws IOException {
        Fixtures.Result result =
                run(yaml, "http --fault global-project", "--allow-writes", "--suite", "identity,mixed");

        assertThat(prose(result)).contains(said);
        assertThat(result.code()).as(result.out()).isEqualTo(code);
    }

    @ParameterizedTest
    @CsvSource({
        "lost-update,   false, true,  PASS",
        "lost-update,   true,  true,  INCONCLUSIVE",
        "shared-reader, true,  false, PASS"
    })
    void usersWhoAreAllToldTheSameAreANoteAndWithRowSecurityAGap(
            String twin, boolean policies, boolean said, Verdict verdict) {
        World simulated = new SimulatedWorld(1);
        World world = (World) Proxy.newProxyInstance(
                World.class.getClassLoader(),
                new Class<?>[] {World.class},
                (proxy, method, arguments) ->
                        method.getName().equals("hasRowPolicies") ? policies : method.invoke(simulated, arguments));

        CampaignResult outcome = Campaign.run(
                world, Fixtures.settings("http two-users --twin " + twin, "identity", null, 0, 10), new Progress() {});

        String report = Fixtures.describe(outcome).replaceAll("\\s+", " ");
        assertThat(report.contains("read differed between the users"))
                .as(report)
                .isEqualTo(said);
        assertThat(outcome.verdict()).as(report).isEqualTo(verdict);
    }

    @Test
    void aStolenSessionIsAnErrorWhereItsIdCanBeGuessed() {
        Function<String, List<Finding>> findings = more -> Fixtures.run(Fixtures.settings(
                        "http two-users --fault session-as-login" + more, "identity", "2025-11-25", 0, 10))
                .findings();

        assertThat(findings.apply("")).anyMatch(finding -> finding.severity() == Severity.WARNING);
        assertThat(findings.apply(" --counted-ids"))
                .isNotEmpty()
                .allMatch(finding -> finding.severity() == Severity.ERROR);
    }

    @Test
    void aFindingKeepsNoCredentialsAndReplaysWithThem() throws IOException {
        String users =
                "identities: {alice: {header: {Authorization: Bearer anna-secret}}, bob: {header: {Authorization: Bearer bert-secret}}}";
        Fixtures.Result found =
                run(users, "http --fault shared-writer", "--allow-writes", "--suite", "identity", "--fail-fast");
        Path out = dir.resolve("out");

        assertThat(found.code()).as(found.out()).isEqualTo(1);
        try (Stream<Path> files = Files.walk(out)) {
            assertThat(files.filter(Files::isRegularFile).map(Stored::text))
                    .noneMatch(text -> text.contains("anna-secret"));
        }
        assertThat(Fixtures.mcprace("replay", out).err()).contains("credentials of alice and bob were withheld");
        assertThat(Fixtures.mcprace("replay", out, "--settings", dir.resolve("mcprace.yaml"), "--times", 20)
                        .out())
                .contains("reproduced 20 of 20");
    }

    @ParameterizedTest
    @ValueSource(ints = {20, 150, 400})
    void aTokenThatRunsOutIsNoPassAndNoFinding(int calls) throws IOException {
        Fixtures.Result result = run(
                "allow-writes: true",
                "http --twin lost-update --token-lasts " + calls,
                "--no-hooks",
                "--suite",
                "state,mixed");

        assertThat(prose(result)).contains("HTTP 401");
        assertThat(Fixtures.report(dir.resolve("out")).path("findings"))
                .as(result.out())
                .isEmpty();
    }

    @Test
    void a401WithNoCredentialsNamesTheWaysToGiveThem() throws IOException {
        assertThat(run("{}", "http --token secret").err()).contains("--oauth browser", "--token-command", "--identity");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                                            | --header=A:1 --header=a:2          | has two values
            {}                                            | --header=A:1 --header-env=A=PATH   | has two values
            {header: {A: "1"}, header-env: {A: PATH}}     | --seed=1                           | has two values
            {}                                            | --header=Authorization:x --identity=a=PATH | two values for the header Authorization
            {}                                            | --identity=a=PATH --identity=b=PATH | the same credentials
            {}                                            | --identity=a=sk-123456789          | not a value
            {identities: {a: {token: x}}}                 | --seed=1                           | mcprace.yaml:1: unknown key 'token'
            {identities: {a: {}}}                         | --seed=1                           | has no token
            {}                                            | --oauth=client-credentials         | needs that client's id
            {oauth-client-id: a, oauth-secret-env: PATH}  | --oauth=client-credentials --allow-remote | needs --oauth-issuer
            {identities: {a: {oauth: browser, oauth-issuer: nowhere}}} | --seed=1              | is not an http
            {}                                            | --database=postgres                | DATABASE_URL={database}
            {}                                            | --env=A={database}                 | needs --database
            {env: {A: "{database}"}}                      | --database=postgresql://db.example/shop | --allow-remote
            {env: {A: "{database}"}}                      | --database=postgresql://127.0.0.1/shop?host=db.example | not from its query
            {env: {A: "{upstream:api}"}}                  | --upstream=api=https://api.example | --allow-remote
            {env: {A: "{upstream:apy}"}}                  | --upstream=api=http://127.0.0.1:1  | an --upstream of that name
            {}                                            | --replicas=0                       | from 1 to 8
            """)
    void aMistakeIsRefusedBeforeAnythingStarts(String yaml, String options, String cause) throws IOException {
        Fixtures.Result result = run(yaml, "http", (Object[]) options.split(" "));

        assertThat(result.err()).contains(cause).doesNotContain("sk-123456789");
        assertThat(result.code()).isEqualTo(2);
    }

    @Test
    void theCommandLinesHeaderWinsOverTheFiles() throws IOException {
        assertThat(run(
                                "header-env: {Authorization: PATH}",
                                "http --token secret",
                                "--header",
                                "authorization: Bearer secret",
                                "--suite",
                                "mixed")
                        .code())
                .isZero();
    }

    @Test
    void aCacheInsideOneProcessFailsOnlyWithReplicas() throws IOException {
        Fixtures.Result one = run("allow-writes: true", "--generated store=list,storage=cached", "--suite", "state");
        Fixtures.Result two =
                run("{allow-writes: true, replicas: 2}", "--generated store=list,storage=cached", "--suite", "state");

        assertThat(one.code()).as(one.out()).isZero();
        assertThat(two.out()).contains("ERROR state/lost-update");
        assertThat(two.code()).as(two.out()).isEqualTo(1);
    }

    @Test
    void noValueIsDroppedWithoutAWord() throws IOException {
        Fixtures.Result result = run(
                "values: {amount: [many], amuont: [1]}", "--twin unlocked-sum", "--allow-writes", "--suite", "state");

        assertThat(prose(result))
                .contains(
                        "'amount' were not used: the schema of deposit accepts none",
                        "'amuont' were not used: no tool has that field. Did you mean 'amount'?");
    }

    @Test
    void onRealStateAValueIsUsedOnlyForTheToolThatItNames() throws IOException {
        Object[] options = {"--allow-writes", "--allow-real-state", "--suite", "state"};

        assertThat(prose(run("values: {amount: [7]}", "--twin unlocked-sum", options)))
                .contains("give each such field as 'deposit.FIELD'");
        assertThat(prose(run("values: {deposit.amount: [7]}", "--twin unlocked-sum", options)))
                .doesNotContain("were not used")
                .containsPattern("deposit \\d+ [1-9]");
    }
}
