package dev.mcprace.compare;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcprace.base.Json;
import dev.mcprace.model.Hints;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NoiseTest {
    private static Observation run(String reply) {
        JsonNode value = new Normalizer("/scratch", Hints.NONE).value(TextNode.valueOf(reply.replace('\'', '"')));
        return new Observation(
                List.of("c1"),
                Map.of("c1", value),
                Set.of(),
                Set.of(),
                Set.of(),
                Map.of(),
                Map.of(),
                Set.of(),
                Set.of());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            saved at 2026-01-02T03:04:05Z in 0ms | saved at 2026-01-02T03:04:05Z in 0ms | saved at 2026-01-02T03:04:06.1Z in 31ms | true
            zqbbbbbb is kx7                      | zqbbbbbb is p2m                      | zqbbbbbb is aaa                         | true
            zqbbbbbb is kx7                      | zqbbbbbb is p2m                      | zqcccccc is kx7                         | false
            req-2                                | req-2                                | req-1                                   | false
            [{'n':'zqbbbbbb','r':1},{'n':'zqcccccc','r':2}] | [{'n':'zqcccccc','r':3},{'n':'zqbbbbbb','r':4}] | [{'n':'zqcccccc','r':9},{'n':'zqbbbbbb','r':9}] | true
            [{'n':'zqbbbbbb','r':1},{'n':'zqcccccc','r':2}] | [{'n':'zqcccccc','r':3},{'n':'zqbbbbbb','r':4}] | [{'n':'zqcccccc','r':3}] | false
            {'k1':'zqbbbbbb'}                    | {'k2':'zqbbbbbb'}                    | {'k3':'zqbbbbbb'}                       | true
            {'time':'zq23456789'}                | {'time':'zq23456789'}                | {'time':'zq98765432'}                   | false
            """)
    void whatVariesBetweenEqualRunsIsIgnoredAndMarkersNeverAre(
            String serial, String again, String observed, boolean alike) {
        Noise noise = Noise.of(List.of(run(serial), run(again)), Map.of());

        assertThat(noise.apply(run(observed), Noise.View.MASKED).equals(noise.apply(run(serial), Noise.View.MASKED)))
                .isEqualTo(alike);
    }

    @Test
    void recordsWithNoMarkerThatComeInAnyOrderKeepTheirValues() {
        Noise noise = Noise.of(
                List.of(run("[{'a':'x','n':1},{'a':'y','n':2}]"), run("[{'a':'y','n':2},{'a':'x','n':1}]")), Map.of());
        Function<String, Object> seen = reply -> noise.apply(run(reply), Noise.View.MASKED);

        assertThat(seen.apply("[{'a':'x','n':1},{'a':'y','n':2}]"))
                .isEqualTo(seen.apply("[{'a':'y','n':2},{'a':'x','n':1}]"))
                .isNotEqualTo(seen.apply("[{'a':'x','n':0},{'a':'y','n':2}]"));
    }

    @Test
    void aValueBesideAListInAnyOrderIsKnownToVary() {
        Noise noise = Noise.of(
                List.of(run("{'took':6,'all':[{'n':1},{'n':2}]}"), run("{'took':8,'all':[{'n':2},{'n':1}]}")),
                Map.of());

        assertThat(noise.varyingValues("c1")).containsExactly("/took");
    }

    @Test
    void whatIsKnownToVaryIsMaskedThoughTheseRunsAgree() {
        Noise noise = Noise.of(List.of(), Map.of("c1", Set.of("/size")));
        Function<String, Object> seen = reply -> noise.apply(
                new Observation(
                        List.of("c1"),
                        Map.of("c1", Json.parse(reply)),
                        Set.of(),
                        Set.of(),
                        Set.of(),
                        Map.of(),
                        Map.of(),
                        Set.of(),
                        Set.of()),
                Noise.View.MASKED);

        assertThat(seen.apply("{\"size\":1,\"count\":1}"))
                .isEqualTo(seen.apply("{\"size\":2,\"count\":1}"))
                .isNotEqualTo(seen.apply("{\"size\":1,\"count\":2}"));
    }
}
