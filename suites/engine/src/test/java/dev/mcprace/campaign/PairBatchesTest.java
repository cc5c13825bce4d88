package dev.mcprace.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.workload.Aim;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tools are named for what they are: atomic reads, atomic writes, and writes that wait. */
class PairBatchesTest {
    private static final Aim BURST = new Aim(Aim.Keys.ONE_RECORD, false, 0, "");
    private static final Aim HOLD = new Aim(Aim.Keys.ONE_RECORD, true, 0, "timer 1");

    private final Map<List<String>, Pair> pairs = new LinkedHashMap<>();

    private static Stream<String> tools(String kind, int count) {
        return IntStream.range(0, count).mapToObj(n -> kind + n);
    }

    private PairBatches batches(Aim aim, int reads, int writes, int waiting) {
        List<String> all = Stream.of(tools("read", reads), tools("write", writes), tools("yields", waiting))
                .flatMap(some -> some)
                .toList();
        for (String one : all) {
            all.stream().filter(other -> one.compareTo(other) < 0).forEach(other -> {
                Pair pair = new Pair(List.of(one, other), List.of(aim), true, !other.startsWith("yields"));
                pair.owed.add(aim);
                pairs.put(pair.tools, pair);
            });
        }
        return new PairBatches(pairs, tool -> !tool.startsWith("yields"), tool -> !tool.startsWith("read"));
    }

    @Test
    void afterAMissTheOtherWaitingToolsAreLeftOutAndThenTheBatchIsHalved() {
        PairBatches batches = batches(BURST, 0, 15, 3);
        Pair pair = pairs.get(List.of("write0", "yields0"));

        assertThat(batches.around(pair, BURST).tools()).hasSize(18);
        pair.halvings++;
        assertThat(batches.around(pair, BURST).tools()).hasSize(16).doesNotContain("yields1", "yields2");
        pair.halvings++;
        assertThat(batches.around(pair, BURST).tools()).hasSize(12).doesNotContain("yields1", "yields2");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aToolThatTakesTheSampleAwayMeetsEachRivalAlone(boolean holding) {
        Aim aim = holding ? HOLD : BURST;
        PairBatches batches = batches(aim, 4, 9, 1);
        batches.takingSamples.add("write1");

        assertThat(batches.around(pairs.get(List.of("write0", "yields0")), aim).tools())
                .contains("write2")
                .doesNotContain("write1");
        assertThat(batches.around(pairs.get(List.of("write1", "yields0")), aim).tools())
                .containsExactly("write1", "yields0");
    }

    @Test
    void aHoldIsSharedByFiveWritesAndByReadsBesides() {
        PairBatches batches = batches(HOLD, 4, 9, 1);

        List<String> tools =
                batches.around(pairs.get(List.of("write0", "yields0")), HOLD).tools();

        assertThat(tools).filteredOn(tool -> tool.startsWith("write")).hasSize(5);
        assertThat(tools).filteredOn(tool -> tool.startsWith("read")).hasSize(4);
    }
}
