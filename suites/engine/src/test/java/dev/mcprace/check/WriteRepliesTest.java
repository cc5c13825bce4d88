package dev.mcprace.check;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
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
import java.util.function.Function;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two overlapping calls both got the reply that serially only the first one gets. */
class WriteRepliesTest {
    private static Call call(String label, String argument) {
        return new Call(
                label,
                0,
                null,
                "tools/call",
                Json.object("name", "tool", "arguments", Json.object("what", argument)),
                Map.of(),
                new Call.Solo(1, false, true));
    }

    private static Observation run(
            String first, String second, JsonNode reply, JsonNode later, String file, String text) {
        return new Observation(
                List.of(first, second),
                Map.of(first, reply, second, later, Observation.FILE + file, Json.tree(text)),
                reply.equals(later) ? Set.of() : Set.of(second),
                Set.of(),
                Set.of(),
                Map.of(),
                Map.of(),
                Set.of(),
                Set.of());
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            a number is as it is serially    | 1 of v-1  | 1 of v-1   | false
            a balance is short by the amount | balance 1 | balance -1 | true
            """)
    void equalCallsHaveSpentAnAmountTwiceOnlyIfTheStoreSaysSo(
            String story, String serially, String left, boolean error) {
        Function<String, Call> call =
                label -> call(label, "").withParams(Json.object("name", "tool", "arguments", Json.object("n", 2)));
        Scenario scenario = Scenario.of("state", Revision.V2025_11_25, Step.Send.of(call.apply("a"), call.apply("b")));
        JsonNode first = Json.object("cached", false);
        JsonNode second = Json.object("cached", true);
        SerialRuns runs = new SerialRuns(
                scenario,
                new Comparison(
                        run("a", "b", first, first, "store", left),
                        List.of(
                                run("a", "b", first, second, "store", serially),
                                run("b", "a", first, second, "store", serially)),
                        List.of(),
                        Map.of()));

        assertThat(WriteReplies.harm(runs, new StateDiff(runs)).isPresent()).isEqualTo(error);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            a cache is filled twice       | {dir}/mcprace-sample.pdf | {dir}/mcprace-sample.pdf | {"pages":2,"cached":false} | {"pages":2,"cached":true} | mcprace-sample.pdf | false
            a folder is copied twice      | zqbbbbbb                 | zqbbbbbb                 | "Copied 1 files"           | "Copied 0 files"          | store              | false
            all is cleared twice          | all                      | all                      | "Cleared the outputs"      | "Nothing to do"           | store              | false
            a sample is deleted twice     | {dir}/mcprace-sample.txt | {dir}/mcprace-sample.txt | "Deleted"                  | {"error":"ENOENT"}        | store              | false
            a sample is locked twice      | {dir}/mcprace-sample.txt | {dir}/mcprace-sample.txt | "Locked"                   | {"error":"locked"}        | mcprace-sample.txt | true
            a lock is taken twice         | all                      | all                      | {"taken":true}             | {"taken":false}           | store              | true
            a token is spent twice        | zqbbbbbb                 | zqbbbbbb                 | "Redeemed"                 | "Already redeemed"        | store              | true
            two callers win the last seat | anna                     | bert                     | "Booked 1 seats"           | "Booked 0 seats"          | store              | true
            """)
    void thatIsAnErrorOnlyWhereTheSecondIsDenied(
            String story, String one, String other, String first, String second, String fileLeft, boolean error) {
        Scenario scenario = Scenario.of("state", Revision.V2025_11_25, Step.Send.of(call("a", one), call("b", other)));
        JsonNode won = Json.parse(first);
        JsonNode lost = Json.parse(second);
        SerialRuns runs = new SerialRuns(
                scenario,
                new Comparison(
                        run("a", "b", won, won, fileLeft, "text"),
                        List.of(run("a", "b", won, lost, fileLeft, "text"), run("b", "a", won, lost, fileLeft, "text")),
                        List.of(),
                        Map.of()));

        assertThat(WriteReplies.harm(runs, new StateDiff(runs)).isPresent()).isEqualTo(error);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            both count the work that they did | all  | 0 | false
            both draw the same ticket         | all  | 2 | true
            two callers each book one seat    | anna | 0 | true
            """)
    void aRepeatedNumberIsAnErrorUnlessItCountsWork(String story, String other, int second, boolean error) {
        Scenario scenario =
                Scenario.of("state", Revision.V2025_11_25, Step.Send.of(call("a", "all"), call("b", other)));
        JsonNode first = Json.object("n", 1);
        JsonNode later = Json.object("n", second);
        SerialRuns runs = new SerialRuns(
                scenario,
                new Comparison(
                        succeeded("a", "b", first, first),
                        List.of(succeeded("a", "b", first, later), succeeded("b", "a", first, later)),
                        List.of(),
                        Map.of()));

        assertThat(WriteReplies.harm(runs, new StateDiff(runs)).isPresent()).isEqualTo(error);
    }

    private static Observation succeeded(String first, String second, JsonNode reply, JsonNode later) {
        return new Observation(
                List.of(first, second),
                Map.of(first, reply, second, later),
                Set.of(),
                Set.of(),
                Set.of(),
                Map.of(),
                Map.of(),
                Set.of(),
                Set.of());
    }
}
