package dev.mcprace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.campaign.Campaign;
import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.Duty;
import dev.mcprace.campaign.Progress;
import dev.mcprace.campaign.Settings;
import dev.mcprace.campaign.Shard;
import dev.mcprace.campaign.SharedModel;
import dev.mcprace.campaign.Verdict;
import dev.mcprace.learn.Learner;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Endpoint;
import dev.mcprace.model.SavedModel;
import dev.mcprace.report.Stored;
import dev.mcprace.simulation.SimulatedWorld;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What was learned of a server is saved, and used again for as long as it holds. */
class ServerModelTest {
    @Test
    void aStatelessServerThatIsSlowToStartIsFound() {
        List<Endpoint> found = Campaign.endpoints(
                new SimulatedWorld(1).startingIn(Duration.ofSeconds(8)),
                Fixtures.settings("--era stateless", "all", null, 0, 10),
                endpoint -> {});

        assertThat(found).extracting(Endpoint::revision).hasToString("[2026-07-28]");
    }

    @Test
    void theLastPlaceOfAQuotaIsLearned() {
        CampaignResult result = Fixtures.run(Fixtures.settings("--twin unlocked-quota", "state", null, 0, 10));

        assertThat(result.model().writers())
                .filteredOn(CallTemplate::takesLastPlace)
                .extracting(CallTemplate::tool)
                .containsExactly("shelve");
        assertThat(result.verdict()).as(Fixtures.describe(result)).isEqualTo(Verdict.PASS);
    }

    @Test
    void aWriteWhoseFirstPositionIsZeroGetsItsPrerequisite() {
        CampaignResult result = Fixtures.run(Fixtures.settings("--pages", "state", null, 0, 10));

        assertThat(result.model().writers())
                .filteredOn(write -> write.tool().equals("add_page"))
                .flatExtracting(CallTemplate::prerequisites)
                .extracting(CallTemplate::tool)
                .containsOnly("open_book");
        assertThat(result.verdict()).as(Fixtures.describe(result)).isEqualTo(Verdict.PASS);
    }

    @Test
    void aSuccessThatLearningHasMissedIsToldByItsEffect() {
        Settings settings = Fixtures.settings("--pages", "state", null, 0, 10);
        ObjectNode stored = (ObjectNode) Json.tree(Fixtures.run(settings).model());
        // Only the first page of a book is then known to be accepted.
        stored.withObject("/replies/tools~1call add_page")
                .withArray("successes")
                .removeIf(kind -> kind.toString().contains("#"));
        SharedModel saved = new SharedModel(Optional.of(Json.MAPPER.convertValue(stored, SavedModel.class)), List.of());

        CampaignResult result = Campaign.run(new SimulatedWorld(1), settings, new Progress() {}, saved);

        assertThat(result.verdict()).as(Fixtures.describe(result)).isEqualTo(Verdict.PASS);
    }

    @Test
    void aLimitThatLearningHadNoTimeForIsOwedAndThenRaced() {
        Settings settings = Fixtures.settings("--twin unlocked-quota", "state", null, 0, 10);
        ObjectNode stored = (ObjectNode) Json.tree(Fixtures.run(settings).model());
        stored.withArray("writers")
                .removeIf(writer -> writer.path("traits").toString().contains("SCARCE"));
        stored.withObject("/tools").set("limitsUnknown", Json.array("shelve"));
        Optional<SavedModel> saved = Optional.of(Json.MAPPER.convertValue(stored, SavedModel.class));
        Function<Settings, List<Duty>> aboutTheLimit = chosen -> Campaign.run(
                        new SimulatedWorld(1).startingIn(Duration.ofSeconds(1)),
                        chosen,
                        new Progress() {},
                        new SharedModel(saved, List.of()))
                .duties()
                .all()
                .stream()
                .filter(duty -> duty.names().toString().matches(".*(limits of|more than there is for) shelve.*"))
                .toList();

        assertThat(aboutTheLimit.apply(settings)).hasSize(2).noneMatch(duty -> duty.open(Shard.WHOLE));
        assertThat(aboutTheLimit.apply(Fixtures.settings("--twin unlocked-quota", "state", null, 6, 10)))
                .singleElement()
                .matches(duty -> duty.open(Shard.WHOLE));
    }

    @TempDir
    Path out;

    private JsonNode run(String fixture, Object... options) {
        Fixtures.Result result = Fixtures.mcprace(
                "run",
                "--allow-writes",
                "--suite",
                "state",
                "--fail-fast",
                "--seed",
                1,
                "--out",
                out,
                List.of(options),
                Fixtures.words(fixture));
        assertThat(result.out()).contains("ERROR state/");
        return Fixtures.report(out);
    }

    private static int learning(JsonNode report) {
        return report.at("/stats/workloads/survey").asInt();
    }

    @Test
    void theNextRunReusesItAndStillFindsTheFault() {
        JsonNode first = run("--fault lost-update");
        JsonNode second = run("--fault lost-update");

        assertThat(first.path("notes").toString()).doesNotContain("server model");
        assertThat(second.path("notes").toString()).contains("The saved server model was reused.");
        assertThat(learning(second)).isPositive().isLessThan(learning(first));
    }

    @Test
    void itIsStaleOnceTheCatalogueOrThePolicyChanges() {
        run("--fault lost-update");

        assertThat(run("--fault unlocked-sum").path("notes").toString())
                .contains("is stale", "the catalogue or the settings have changed");
        assertThat(run("--fault unlocked-sum", "--tool", "deposit", "--tool", "balance")
                        .path("notes")
                        .toString())
                .contains("is stale");
    }

    @Test
    void oneNewExampleCostsOnlyTheLearningOfItsTool() throws IOException {
        String fixture = "--fault lost-update --twin unlocked-sum --twin unlocked-quota";
        JsonNode first = run(fixture);
        JsonNode reused = run(fixture);
        Path settings =
                Files.writeString(out.resolve("mcprace.yaml"), "examples: [{tool: deposit, arguments: {amount: 7}}]");
        JsonNode extended = run(fixture, "--settings", settings);

        assertThat(extended.path("notes").toString()).contains("deposit").doesNotContain("add_note", "is stale");
        assertThat(learning(extended))
                .isGreaterThan(learning(reused))
                .isLessThan((learning(first) + learning(reused)) / 2);
        assertThat(extended.at("/coverage/tools").findValuesAsText("tool"))
                .isEqualTo(first.at("/coverage/tools").findValuesAsText("tool"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "add_note | delete_note | has been changed",
                "\\}\\s*$ | '' | not valid JSON",
                "\"formatVersion\":3 | \"formatVersion\":9 | format version 9"
            })
    void aDamagedOneIsLearnedAgainWithANote(String pattern, String replacement, String cause) throws IOException {
        run("--fault lost-update");
        Path file = out.resolve("mcprace-model.json");
        Files.writeString(file, Stored.text(file).replaceFirst(pattern, replacement));

        assertThat(run("--fault lost-update").path("notes").toString()).contains("learned again", cause);
    }

    @Test
    void jobsLearnOnceBetweenThem() {
        Settings settings = Fixtures.settings("--twin lost-update", "state", null, 0, 10);
        SharedModel shared = SharedModel.none();
        Function<String, CampaignResult> job = shard ->
                Campaign.run(new SimulatedWorld(1), settings.sharded(Shard.parse(shard)), new Progress() {}, shared);
        CampaignResult first = job.apply("1/8");
        CampaignResult second = job.apply("2/8");

        assertThat(second.model()).isNotNull().isSameAs(first.model());
        // What is left is the handshake and the lists.
        assertThat(second.stats().scenariosByWorkload().get(Learner.NAME))
                .isLessThan(first.stats().scenariosByWorkload().get(Learner.NAME) / 4);
        assertThat(second.verdict()).isEqualTo(Verdict.PASS);
    }
}
