package dev.mcprace.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.wire.Message;
import dev.mcprace.wire.RequestId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReplyValuesTest {
    private static Map<String, JsonNode> values(String text) {
        return ReplyValues.of(Message.success(
                RequestId.of(1), Json.object("content", List.of(Json.object("type", "text", "text", text)))));
    }

    @Test
    void aSelectorFindsTheSameItemHoweverTheListIsOrdered() {
        String one = "{\"id\":\"n1\",\"title\":\"zqbbbbbb\"}";
        String other = "{\"id\":\"n2\",\"title\":\"zqcccccc\"}";

        assertThat(values("[" + other + "," + one + "]"))
                .isEqualTo(values("[" + one + "," + other + "]"))
                .containsEntry("/0/id", Json.tree("n1"));
        assertThat(values("n2 zqcccccc\nn1 zqbbbbbb")).containsEntry("#0", Json.tree("n1"));
    }
}
