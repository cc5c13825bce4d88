package dev.mcprace.confirm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.base.Json;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Slices;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Revision;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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

    @Test
    void oneCallOfTheSetUpStandsForItsLikeWhereAnyWillDo() {
        BiFunction<String, String, Call> user = (label, member) -> new Call(
                label,
                0,
                null,
                "tools/call",
                Json.object("name", "claim", "arguments", Json.object("member", "")),
                Map.of("/arguments/member", new Call.Reference(member, "/id")),
                new Call.Solo(1, false, true));
        List<Call> members = Stream.of("m1", "m2")
                .map(label -> Call.plain(label, 0, "tools/call", Json.object("name", "add_member")))
                .toList();
        Scenario whole = Scenario.of(
                        "test", Revision.V2025_11_25, Step.Send.of(user.apply("a", "m1"), user.apply("b", "m2")))
                .settingUp(Step.inTurn(members));

        Scenario shrunk = Shrinker.shrink(
                whole, List.of("a", "b"), scenario -> scenario.burst().size() == 2, () -> false);

        assertThat(Call.labels(shrunk.calls())).containsExactly("m1", "a", "b");
        assertThat(shrunk.burst().get(1).references().get("/arguments/member").call())
                .isEqualTo("m1");
    }

    @Test
    void aBurstIsTakenFromAmongItsCancellationsButNotFromItsHold() {
        Call call = Call.plain("c1", 0, "ping", Json.object());
        Step send = Step.Send.of(call);
        Scenario cancelled = Scenario.of("test", Revision.V2025_11_25, send, new Step.Pause(3), Step.Cancel.of(call));
        Scenario held = cancelled.holding(Step.Hold.at("timer 1"));

        assertThat(Slices.onlyItsBurst(cancelled).overlap()).containsExactly(send);
        assertThat(Slices.onlyItsBurst(held)).isEqualTo(held);
    }

    @Test
    void aClientsScenarioStaysOneWithoutItsTools() {
        Call call = Call.plain("c1", 0, "tools/call", Json.object("name", "echo"));
        Scenario scenario =
                Scenario.of("test", Revision.V2025_11_25, Step.Send.of(call)).judgedBy(Oracle.CLIENT);

        assertThat(Shrinker.withoutTools(scenario).testsClient()).isTrue();
    }

    @Test
    void aWriteOfTheSetUpThatOutlastsTheScenarioIsKept() {
        BiFunction<String, String, Call> write = (label, text) -> new Call(
                label,
                0,
                null,
                "tools/call",
                Json.object("name", "sql", "arguments", Json.object("text", text)),
                Map.of(),
                new Call.Solo(1, false, true));
        Scenario whole = Scenario.of("test", Revision.V2025_11_25, Step.Send.of(write.apply("update", "zqbbbbbb")))
                .settingUp(Step.inTurn(List.of(write.apply("table", "create"), write.apply("row", "zqcccccc"))));
        Scenario slice = whole.settingUp(List.of());

        assertThat(Call.labels(Slices.withLastingSetUp(slice, whole).calls())).containsExactly("table", "update");
        assertThat(Slices.withLastingSetUp(slice.starting(start -> start.pristine(true)), whole)
                        .setUp())
                .isEmpty();
    }
}
