package dev.mcprace.run;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AnswersTest {
    private static List<JsonNode> inOneRun(boolean repeats, String... prompts) {
        Answers answers = new Answers(repeats);
        return Stream.of(prompts)
                .map(prompt -> answers.to("sampling/createMessage", Json.object("text", prompt), null)
                        .orElseThrow())
                .toList();
    }

    @Test
    void answersDifferWhereTheyAreTracedToTheirCalls() {
        assertThat(inOneRun(false, "zqbbbbbb", "zqbbbbbb", "zqcccccc", "a title?", "a title?"))
                .doesNotHaveDuplicates();
    }

    @Test
    void aSerialRunInAnotherOrderGetsTheSameAnswersToStore() {
        List<JsonNode> raced = inOneRun(true, "zqbbbbbb", "zqcccccc", "a title?", "a title?");

        assertThat(raced.get(2)).isEqualTo(raced.get(3));
        assertThat(inOneRun(true, "a title?", "zqcccccc", "zqbbbbbb"))
                .containsExactly(raced.get(2), raced.get(1), raced.get(0));
    }
}
