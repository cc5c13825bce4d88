package dev.mcprace.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.mcprace.base.Json;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SchemasTest {
    @Test
    void aNumberWithMillionsOfDigitsIsNotJudgedAndOthersStillAre() {
        JsonNode cents = Json.parse("{\"multipleOf\":0.01}");

        assertThat(Schemas.validate(cents, Json.parse("1e99999999"))).isEmpty();
        assertThat(Schemas.validate(cents, Json.parse("0.015")).orElseThrow()).hasSize(1);
    }

    @Test
    void aLongListIsValidatedToItsEnd() {
        ArrayNode list = Json.array();
        IntStream.range(0, 200_000).forEach(list::add);

        assertThat(Schemas.validate(Json.parse("{\"items\":{\"type\":\"integer\"}}"), list.add("x"))
                        .orElseThrow())
                .hasSize(1);
    }
}
