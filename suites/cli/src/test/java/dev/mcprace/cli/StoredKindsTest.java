package dev.mcprace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.check.Evidence;
import dev.mcprace.history.Event;
import dev.mcprace.report.FindingFile;
import dev.mcprace.report.HistoryFile;
import dev.mcprace.report.RecordingFile;
import dev.mcprace.report.Stored;
import dev.mcprace.scenario.Step;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each kind of step and event has a stored sample, written by the release that brought it in. A sample opens whole if
 * every value in it is still there when it is written again.
 */
class StoredKindsTest {
    private static final Path FORMATS = Fixtures.ROOT.resolve("suites/cli/src/test/resources/formats");

    static List<Path> histories() throws IOException {
        try (Stream<Path> files = Files.walk(FORMATS)) {
            return files.filter(file -> file.endsWith(Path.of("kinds").resolve(file.getFileName()))
                            && file.toString().endsWith(".jsonl"))
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("histories")
    void aHistoryOpensWhole(Path file) {
        List<JsonNode> lines = lines(file);
        Evidence evidence = HistoryFile.read(file);

        assertKept(lines.get(0).path("scenario"), evidence.scenario());
        assertKept(
                Json.tree(lines.subList(1, lines.size())),
                stored(evidence.history().events()));
    }

    @Test
    void aFindingWithEveryStepOpensWholeAndLosesOnlyItsStrayKey() {
        Path file = FORMATS.resolve("2/kinds/every-step.json");
        JsonNode json = Json.parse(Stored.text(file));
        FindingFile finding = FindingFile.read(file);

        assertKept(json.path("scenario"), finding.scenario());
        assertThat(((ObjectNode) json.path("target")).remove("olated")).isNotNull();
        assertKept(json.path("target"), finding.target());
        assertThat(Json.tree(finding.target()).has("olated")).isFalse();
    }

    @Test
    void aRecordingOpensWhole() {
        Path file = FORMATS.resolve("1/recording.jsonl");
        // A call's label is its line in the file, wherever that is.
        List<ObjectNode> events = lines(file).stream()
                .skip(1)
                .map(line -> ((ObjectNode) line).remove(List.of("run", "calls")))
                .toList();

        assertThat(events).hasSizeGreaterThan(4);
        assertKept(Json.tree(events), stored(RecordingFile.read(file).get(0).events()));
    }

    @ParameterizedTest
    @MethodSource("families")
    void everyKindHasASample(Class<?> family, String key) throws IOException {
        JsonSubTypes.Type[] kinds = family.getAnnotation(JsonSubTypes.class).value();
        List<String> sampled = histories().stream()
                .flatMap(file -> lines(file).stream())
                .flatMap(line -> line.findValuesAsText(key).stream())
                .toList();

        assertThat(Stream.of(kinds).<Class<?>>map(JsonSubTypes.Type::value))
                .containsExactlyInAnyOrder(family.getPermittedSubclasses());
        assertThat(Stream.of(kinds).map(JsonSubTypes.Type::name).filter(name -> !sampled.contains(name)))
                .as("kinds of %s with no sample: add a history to formats/%d/kinds", key, Stored.FORMAT_VERSION)
                .isEmpty();
    }

    static List<Object[]> families() {
        return List.of(new Object[] {Step.class, "step"}, new Object[] {Event.class, "event"});
    }

    private static List<JsonNode> lines(Path file) {
        return Stored.text(file).lines().map(Json::parse).toList();
    }

    private static JsonNode stored(List<Event> events) {
        return Json.array(events.toArray());
    }

    private static void assertKept(JsonNode sample, Object opened) {
        assertThat(Json.leaves(Json.parse(Json.write(Json.tree(opened))))).containsAllEntriesOf(Json.leaves(sample));
    }
}
