package dev.mcprace.run;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AnswersTest {
    private static List<JsonNode> inOneRun(String... prompts) {
        Answers answers = new Answers();
        return Stream.of(prompts)
                .map(prompt -> answers.to("sampling/createMessage", Json.object("text", prompt), null)
                        .orElseThrow())
                .toList();
    }

    @Test
    void noTwoAnswersOfARunAreAlike() {
        assertThat(inOneRun("zqbbbbbb", "zqbbbbbb", "zqcccccc", "a title?", "a title?"))
                .doesNotHaveDuplicates();
    }

    @Test
    void aSerialRunInAnotherOrderGetsTheSameAnswersToStore() {
        List<JsonNode> raced = inOneRun("zqbbbbbb", "zqcccccc");

        assertThat(inOneRun("zqcccccc", "zqbbbbbb")).containsExactly(raced.get(1), raced.get(0));
    }
}
