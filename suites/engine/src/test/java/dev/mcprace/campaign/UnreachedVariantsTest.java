package dev.mcprace.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.model.CallTemplate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class UnreachedVariantsTest {
    @Test
    void listsTheFieldsAndChoicesThatNoCallHas() {
        JsonNode schema = Json.parse("""
                {"properties": {"text": {}, "tag": {}, "size": {"enum": ["s", "m", "l"], "default": "s"}}}""");

        assertThat(UnreachedVariants.of(schema, List.of(call("text", "a"), call("text", "a", "size", "m"))))
                .containsExactly("tag", "size=l");
    }

    private static CallTemplate call(Object... arguments) {
        return CallTemplate.draft(
                "tools/call", Json.object("name", "add", "arguments", Json.object(arguments)), Map.of(), true);
    }
}
