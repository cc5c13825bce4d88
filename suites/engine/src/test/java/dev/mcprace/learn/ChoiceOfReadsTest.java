package dev.mcprace.learn;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Observers;
import dev.mcprace.model.Planner;
import dev.mcprace.model.ToolFacts;
import dev.mcprace.scenario.Call;
import dev.mcprace.wire.Revision;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Where not every read can be made, a race is still judged by those that show it. */
class ChoiceOfReadsTest {
    private static Call call(String tool, long millis) {
        return new Call(
                tool, 0, null, "tools/call", Json.object("name", tool), Map.of(), new Call.Solo(millis, false, false));
    }

    private static List<Call> thirtyAnd(String last, long millis) {
        return Stream.concat(IntStream.range(0, 30).mapToObj(i -> "show" + i), Stream.of(last))
                .map(tool -> call(tool, millis))
                .toList();
    }

    @Test
    void eachWriteGetsAReadThatShowsItBeforeAnyGetsTwo() {
        ToolFacts tools = new ToolFacts(
                Map.of("add", Set.of("show7", "show8", "show9"), "pay", Set.of("balance")),
                List.of(),
                Set.of(),
                Map.of(),
                Map.of(),
                List.of());

        assertThat(Observers.showing(List.of(call("add", 1), call("pay", 1)), thirtyAnd("balance", 1), tools, 3))
                .extracting(Call::tool)
                .containsExactlyInAnyOrder("show7", "show8", "balance");
    }

    @Test
    void anotherToolGoesBeforeAnotherFormatOfOneList() {
        ToolFacts tools = new ToolFacts(
                Map.of("add", Set.of("list", "count")), List.of(), Set.of(), Map.of(), Map.of(), List.of());
        List<Call> reads = List.of(call("list", 1), call("list", 1).labelled("as a table"), call("count", 1));

        assertThat(Observers.showing(List.of(call("add", 1)), reads, tools, 2))
                .extracting(Call::label)
                .containsExactly("list", "count");
    }

    @Test
    void twoReadersThatComeToOneCallMakeItOnce() {
        ObjectNode params = Json.object("name", "show", "arguments", Json.object("path", "{dir}/notes"));
        CallTemplate write = CallTemplate.draft("tools/call", params.deepCopy().put("name", "add"), Map.of(), true);
        CallTemplate plain = CallTemplate.draft("tools/call", params, Map.of(), false);
        CallTemplate linked =
                plain.withSources(Map.of("/arguments/path", new CallTemplate.Source(write, false, "/arguments/path")));
        Planner planner = new Planner(1, Revision.V2025_11_25);

        assertThat(Observers.of(planner, List.of(plain, linked), List.of(planner.call(write))))
                .hasSize(1);
    }

    @Test
    void everyQuickReadLooksForAnEffect() {
        assertThat(CandidateReads.of(call("pay", 1), thirtyAnd("balance", 1))).hasSize(31);
    }

    @Test
    void ofSlowReadsThoseAreKeptThatAreNamedLikeTheWrite() {
        assertThat(CandidateReads.of(call("addCategory", 1), thirtyAnd("list_categories", 100)))
                .extracting(Call::tool)
                .hasSize(16)
                .contains("list_categories");
    }
}
