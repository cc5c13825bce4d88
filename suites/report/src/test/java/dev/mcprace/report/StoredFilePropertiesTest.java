package dev.mcprace.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.SetupException;
import dev.mcprace.check.Checks;
import dev.mcprace.check.Evidence;
import dev.mcprace.check.Suspicion;
import dev.mcprace.confirm.Counterexample;
import dev.mcprace.history.Transport;
import dev.mcprace.world.TargetSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class StoredFilePropertiesTest {
    private static final Path ROOT = Path.of(System.getProperty("mcprace.root"));
    private static final Secrets NONE = new Secrets(new TargetSpec(List.of(), null, Map.of(), Map.of(), null));
    private static final List<String> ODD_VALUES =
            List.of("null", "[]", "{}", "[null]", "\"\"", "\"x\"", "-1", "99", "1e400", "true");
    private static final Map<String, Consumer<Path>> READERS = Map.of(
            "finding.json",
            file -> FindingFile.read(file).refilled(Map.of()).effects(false, false),
            "history.jsonl",
            file -> Checks.judge(HistoryFile.read(file)).suspicions(),
            "baseline.json",
            BaselineFile::read,
            "corpus-entry.json",
            CorpusFolder::read);

    @Provide
    Arbitrary<String> kinds() {
        return Arbitraries.of(new TreeSet<>(READERS.keySet()));
    }

    @Provide
    Arbitrary<Path> histories() throws IOException {
        try (Stream<Path> files = Files.list(ROOT.resolve("suites/report/src/test/resources/histories"))) {
            return Arbitraries.of(files.sorted().toList());
        }
    }

    private static byte[] sample(String kind) throws IOException {
        return Files.readAllBytes(
                ROOT.resolve("suites/cli/src/test/resources/formats/1").resolve(kind));
    }

    private static void opensOrSaysWhy(String kind, byte[] bytes) throws IOException {
        Path file = Files.write(Files.createTempFile("stored", kind), bytes);
        try {
            READERS.get(kind).accept(file);
        } catch (SetupException refusal) {
            assertThat(refusal.getMessage()).contains(file.toString());
        } finally {
            Files.delete(file);
        }
    }

    @Property(seed = "1", tries = 400)
    void damagedBytesGiveAResultOrNameTheFile(@ForAll("kinds") String kind, @ForAll long seed) throws IOException {
        Random random = new Random(seed);
        byte[] bytes = sample(kind);
        bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
        opensOrSaysWhy(kind, random.nextInt(4) == 0 ? Arrays.copyOf(bytes, random.nextInt(bytes.length)) : bytes);
    }

    @Property(seed = "2", tries = 1500)
    void anyValueInAnyPlaceGivesAResultOrNamesTheFile(@ForAll("kinds") String kind, @ForAll long seed)
            throws IOException {
        Random random = new Random(seed);
        String text = new String(sample(kind), UTF_8);
        List<JsonNode> documents = (kind.endsWith(".jsonl") ? text.lines() : Stream.of(text))
                .map(Json::parse)
                .toList();
        JsonNode node = documents.get(random.nextBoolean() ? 0 : random.nextInt(documents.size()));
        while (true) {
            List<Map.Entry<String, JsonNode>> fields = node.propertyStream().toList();
            Map.Entry<String, JsonNode> field = fields.get(random.nextInt(fields.size()));
            JsonNode inner = field.getValue().isArray()
                    ? field.getValue().path(random.nextInt(field.getValue().size() + 1))
                    : field.getValue();
            if (!inner.isObject() || inner.isEmpty() || random.nextInt(6) == 0) {
                ((ObjectNode) node).set(field.getKey(), Json.parse(ODD_VALUES.get(random.nextInt(ODD_VALUES.size()))));
                break;
            }
            node = inner;
        }
        opensOrSaysWhy(
                kind,
                documents.stream()
                        .map(JsonNode::toString)
                        .collect(joining("\n"))
                        .getBytes(UTF_8));
    }

    @Property(seed = "3")
    void savingAndLoadingLosesNothing(@ForAll("histories") Path recorded) throws IOException {
        Evidence evidence = HistoryFile.read(recorded);
        Suspicion suspicion = Checks.judge(evidence).suspicions().get(0);
        TargetSpec target =
                new TargetSpec(List.of("node", "caf\u00e9.js"), null, Map.of("DIR", "{dir}"), Map.of(), null);
        Path file = Files.createTempFile("stored", ".json");
        try {
            Evidence again = HistoryFile.read(
                    Files.writeString(file, HistoryFile.opening(evidence, NONE).text()));
            FindingFile finding = FindingFile.read(Files.writeString(
                    file,
                    FindingFile.render(
                                    new Counterexample(suspicion, evidence), false, target, Transport.STDIO, "", NONE)
                            .toString()));

            assertThat(List.of(again.history(), again.scenario(), again.profiles()))
                    .isEqualTo(List.of(evidence.history(), evidence.scenario(), evidence.profiles()));
            assertThat(again.comparison()).isEqualTo(evidence.comparison());
            assertThat(List.of(finding.scenario(), finding.target(), finding.summary()))
                    .isEqualTo(List.of(evidence.scenario(), target, suspicion.summary()));
        } finally {
            Files.delete(file);
        }
    }
}
