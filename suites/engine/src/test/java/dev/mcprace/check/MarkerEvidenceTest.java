package dev.mcprace.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.base.Json;
import dev.mcprace.compare.Comparison;
import dev.mcprace.compare.Observation;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Revision;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two calls each stage a file of their own, and commit. The first is refused when they overlap. */
class MarkerEvidenceTest {
    private static Call commit(String label, String file) {
        return new Call(
                label,
                0,
                null,
                "tools/call",
                Json.object("name", "commit", "arguments", Json.object("file", file)),
                Map.of(),
                new Call.Solo(1, true, true));
    }

    private static Observation run(List<String> order, String a, String b) {
        Set<String> failed = Json.parse(a).has("error") ? Set.of("a") : Set.of();
        return new Observation(
                order,
                Map.of(
                        "a",
                        Json.parse(a),
                        "b",
                        Json.parse(b),
                        Observation.FILE + "tree",
                        Json.tree("zqbbbbbb zqcccccc")),
                failed,
                Set.of(),
                Set.of(),
                Map.of(),
                Map.of(),
                Set.of(),
                Set.of());
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            the second commits both files      | {"done":["zqbbbbbb","zqcccccc"],"left":[]} | true
            the second only lists the other    | {"done":["zqcccccc"],"left":["zqbbbbbb"]}  | false
            the second says what it superseded | {"done":["zqcccccc"],"ended":["zqbbbbbb"]} | false
            the second does not name the other | {"done":["zqcccccc"],"left":[]}            | false
            """)
    void thatIsAnErrorOnlyIfTheSecondTookItsFile(String story, String reply, boolean error) {
        Scenario scenario = Scenario.of(
                "state", Revision.V2025_11_25, Step.Send.of(commit("a", "zqbbbbbb"), commit("b", "zqcccccc")));
        String template = "{\"done\":[\"%s\"],\"left\":[%s]}";
        SerialRuns runs = new SerialRuns(
                scenario,
                new Comparison(
                        run(List.of("a", "b"), "{\"error\":\"nothing to commit\"}", reply),
                        List.of(
                                run(
                                        List.of("a", "b"),
                                        template.formatted("zqbbbbbb", "\"zqcccccc\""),
                                        template.formatted("zqcccccc", "")),
                                run(
                                        List.of("b", "a"),
                                        template.formatted("zqbbbbbb", ""),
                                        template.formatted("zqcccccc", "\"zqbbbbbb\""))),
                        List.of(),
                        Map.of()));

        assertThat(MarkerEvidence.takenOver(runs, new StateDiff(runs)).isPresent())
                .isEqualTo(error);
    }
}
