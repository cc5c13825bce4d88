package dev.mcprace.wire;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** A request id. Numbers compare by exact value and never equal a string, which no view of a JsonNode gives. */
public final class RequestId {
    private static final double LARGEST_SAFE = (double) ((1L << 53) - 1);

    private final JsonNode json;
    private final Object value;

    private RequestId(JsonNode json) {
        this.json = json;
        this.value = json.isInt() || json.isLong()
                ? (Object) json.longValue()
                : json.isNumber()
                        ? exact(json.decimalValue().stripTrailingZeros())
                        : json.isTextual() ? json.asText() : json;
    }

    private static Object exact(BigDecimal number) {
        boolean whole = number.scale() <= 0
                && number.precision() - (long) number.scale() <= 19
                && number.toBigInteger().bitLength() < 64;
        return whole ? (Object) number.longValue() : number;
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static RequestId of(JsonNode json) {
        return new RequestId(json);
    }

    public static RequestId of(long number) {
        return new RequestId(LongNode.valueOf(number));
    }

    public static RequestId of(String text) {
        return new RequestId(TextNode.valueOf(text));
    }

    @JsonValue
    public JsonNode json() {
        return json;
    }

    public boolean wellTyped() {
        return json.isTextual() || json.isIntegralNumber();
    }

    /** Too large for a peer that reads numbers as doubles. */
    public boolean unsafeInteger() {
        return json.isIntegralNumber() && Math.abs(json.doubleValue()) > LARGEST_SAFE;
    }

    /** Whether a peer that converts types or rounds could have turned this id into the other. */
    public boolean confusableWith(RequestId other) {
        return json.asText().equals(other.json.asText())
                || (json.isNumber() && other.json.isNumber() && json.doubleValue() == other.json.doubleValue());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RequestId id && value.equals(id.value);
    }

    @Override
    public int hashCode() {
        return value.hashCode();
    }

    @Override
    public String toString() {
        return json.toString();
    }
}
