package dev.mcprace.generate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.catalog.Schemas;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArgumentsTest {
    private static JsonNode schema(String property) {
        return Json.parse(("{'type':'object','required':['v'],'properties':{'v':" + property
                        + "},'$defs':{'id':{'type':'integer','minimum':40},"
                        + "'node':{'type':'object','required':['kids'],'properties':{'kids':{'type':'array','items':{'$ref':'#/$defs/node'}}}}}}")
                .replace('\'', '"'));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'$ref':'#/$defs/id'}",
                "{'$ref':'#/$defs/node'}",
                "{'anyOf':[{'type':'null'},{'type':'string','minLength':30}]}",
                "{'oneOf':[{'type':'integer'},{'type':'boolean'}]}",
                "{'type':['number','null'],'exclusiveMinimum':0,'exclusiveMaximum':1}",
                "{'allOf':[{'type':'object','required':['a'],'properties':{'a':{'type':'integer'}}},{'required':['b'],'properties':{'a':{'minimum':7}}}]}",
                "{'enum':['a',2,null]}",
                "{'const':{'x':1}}",
                "{'type':'integer','multipleOf':7,'minimum':10}",
                "{'type':'integer','maximum':-3}",
                "{'type':'string','maxLength':3}",
                "{'type':'string','pattern':'^[A-Z]{3}-[0-9]{4}$'}",
                "{'type':'string','pattern':'^(?=.*[A-Z])(?=.*[0-9]).{8,}$'}",
                "{'type':'array','minItems':3,'uniqueItems':true,'items':{'type':'string'}}",
                "{'type':'array','prefixItems':[{'type':'boolean'},{'const':4}],'items':false}",
                "{'type':'object','minProperties':2,'additionalProperties':{'type':'number'}}",
                "true"
            })
    void drawsValidAndRepeatableArgumentsInEveryStyle(String property) {
        JsonNode schema = schema(property);
        for (Style style : Style.values()) {
            ObjectNode drawn = Arguments.draw(schema, style, true, 5).orElseThrow(() -> new AssertionError(style));

            assertThat(Schemas.validate(schema, drawn)).contains(List.of());
            assertThat(Arguments.draw(schema, style, true, 5)).contains(drawn);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"date", "date-time", "time", "email", "hostname", "ipv4", "ipv6", "uuid", "uri"})
    void formatsPassAValidatorThatEnforcesThem(String format) {
        ObjectNode schema = ((ObjectNode) schema("{'type':'string','format':'" + format + "'}"))
                .put("$schema", "http://json-schema.org/draft-07/schema#");

        assertThat(Schemas.accepts(schema, Json.object("v", "no such thing"))).isFalse();
        assertThat(Arguments.draw(schema, Style.BARE, false, 1)).isPresent();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'type':'integer','minimum':5,'maximum':4}",
                "false",
                "{'$ref':'#/properties/v'}",
                "{'$ref':'#'}",
                "{'$ref':'other.json'}"
            })
    void givesUpOnWhatCannotBeSatisfied(String property) {
        assertThat(Arguments.draw(schema(property), Style.BARE, true, 1)).isEmpty();
    }

    @Test
    void pathsStayInTheScratchFolderWhateverTheDefault() {
        JsonNode schema = Json.parse(
                "{\"required\":[\"filePath\"],\"properties\":{\"filePath\":{\"type\":\"string\",\"default\":\"/etc/hosts\"}}}");

        assertThat(Arguments.draw(schema, Style.SUGGESTED, true, 1)
                        .orElseThrow()
                        .path("filePath")
                        .asText())
                .startsWith("{dir}/zq");
    }

    @Test
    void aFieldThatHoldsJsonFollowsItsDescriptionsExample() {
        Field field = new Field("rows", "A list [of rows], such as [{name: 'a b', kind: 'NEW', tags: ['/etc/x']}].");

        assertThat(JsonTexts.of(field, "zqbbbbbb").subList(0, 2))
                .containsExactly(
                        "[{\"name\":\"zqbbbbbbwwww\",\"kind\":\"NEW\"}]",
                        "[{\"name\":\"zqbbbbbbwwww\",\"kind\":\"NEW\",\"tags\":[\"zqbbbbbbwwww\"]}]");
    }
}
