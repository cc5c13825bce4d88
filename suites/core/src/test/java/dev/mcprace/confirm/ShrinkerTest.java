package dev.mcprace.confirm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.base.Json;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Revision;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ShrinkerTest {
    @Test
    void findsTheTwoCallsThatMatterWithoutAHint() {
        Scenario wide = Scenario.of(
                "test",
                Revision.V2025_11_25,
                Step.Send.together(IntStream.range(0, 64)
                        .mapToObj(i -> Call.plain("c" + i, i % 3, "ping", Json.object()))
                        .toList()),
                new Step.Drop("c5"));
        Predicate<Scenario> fails =
                scenario -> scenario.calls().stream().map(Call::label).toList().containsAll(List.of("c9", "c41"));

        Scenario shrunk = Shrinker.shrink(wide, List.of(), fails, () -> false);

        assertThat(shrunk.calls()).extracting(Call::label).containsExactly("c9", "c41");
        assertThat(shrunk.steps()).hasSize(1);
        assertThat(shrunk.connections()).containsExactly(0);
    }
}
