package dev.mcprace.generate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import org.jspecify.annotations.Nullable;

/** Small numbers within a schema's bounds. */
final class Numbers {
    private Numbers() {}

    static Arbitrary<JsonNode> of(JsonNode schema, Field field, Style style, boolean integer) {
        Arbitrary<BigDecimal> wanted;
        if (field.isLifetime()) {
            wanted = Arbitraries.just(BigDecimal.valueOf(3600));
        } else if (field.isWait()) {
            // The unit is unknown and may be seconds.
            wanted = Arbitraries.just(integer ? BigDecimal.ZERO : new BigDecimal("0.001"));
        } else if (style != Style.VARIED && (field.isPosition() || field.isExtent())) {
            wanted = Arbitraries.just(BigDecimal.valueOf(field.isPosition() ? 0 : 3));
        } else {
            wanted = (style == Style.VARIED ? Arbitraries.integers().between(1, 9) : Arbitraries.just(1))
                    .map(BigDecimal::valueOf);
        }
        return wanted.map(value -> node(nearest(schema, value, integer)));
    }

    static JsonNode node(BigDecimal value) {
        return Json.parse(value.stripTrailingZeros().toPlainString());
    }

    private static BigDecimal nearest(JsonNode schema, BigDecimal wanted, boolean integer) {
        BigDecimal low = bound(schema, "minimum", "exclusiveMinimum", BigDecimal::max);
        BigDecimal high = bound(schema, "maximum", "exclusiveMaximum", BigDecimal::min);
        BigDecimal step = schema.path("multipleOf").decimalValue().signum() > 0
                ? schema.path("multipleOf").decimalValue()
                : integer ? BigDecimal.ONE : null;
        BigDecimal nudge = step != null
                ? step
                : low != null && high != null
                        ? high.subtract(low).movePointLeft(1).min(new BigDecimal("0.01"))
                        : new BigDecimal("0.01");
        BigDecimal value = low != null ? wanted.max(low) : wanted;
        value = step != null ? value.divide(step, 0, RoundingMode.CEILING).multiply(step) : value;
        if (high != null && value.compareTo(high) > 0) {
            value = step != null ? high.divide(step, 0, RoundingMode.FLOOR).multiply(step) : high;
        }
        if (excluded(schema, "minimum", "exclusiveMinimum", value)) {
            return value.add(nudge);
        }
        return excluded(schema, "maximum", "exclusiveMaximum", value) ? value.subtract(nudge) : value;
    }

    private static @Nullable BigDecimal bound(
            JsonNode schema,
            String inclusive,
            String exclusive,
            java.util.function.BinaryOperator<BigDecimal> tighter) {
        return Stream.of(inclusive, exclusive)
                .map(schema::path)
                .filter(JsonNode::isNumber)
                .map(JsonNode::decimalValue)
                .reduce(tighter)
                .orElse(null);
    }

    private static boolean excluded(JsonNode schema, String inclusive, String exclusive, BigDecimal value) {
        JsonNode limit = schema.path(exclusive).booleanValue() ? schema.path(inclusive) : schema.path(exclusive);
        return limit.isNumber() && limit.decimalValue().compareTo(value) == 0;
    }
}
