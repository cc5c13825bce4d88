package dev.mcprace.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.ExecutionContext;
import com.networknt.schema.Schema;
import dev.mcprace.base.Limit;

/** Counts the keywords that one validation applies. A recursive union applies a multiple of them at each level of a value. */
final class BoundedValidation extends ExecutionContext {
    private static final int STEPS_PER_NODE = 200;
    private static final int MOST_DIGITS = 400;

    /** Nothing is known about the value. */
    static final class TooCostly extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    private long stepsLeft;

    BoundedValidation(Schema schema, JsonNode value) {
        super(schema.createExecutionContext().getExecutionConfig());
        this.stepsLeft = Limit.SCHEMA_SIZE.get() + STEPS_PER_NODE * nodes(value);
    }

    /** Ten characters can spell a number with a billion digits. */
    static boolean beyondArithmetic(JsonNode leaf) {
        return leaf.isBigDecimal() && Math.abs((long) leaf.decimalValue().scale()) > MOST_DIGITS;
    }

    private static long nodes(JsonNode value) {
        if (beyondArithmetic(value)) {
            throw new ArithmeticException("too many digits");
        }
        long count = 1;
        for (JsonNode child : value) {
            count += nodes(child);
        }
        return count;
    }

    @Override
    public void evaluationPathAddLast(String keyword) {
        if (--stepsLeft < 0) {
            throw new TooCostly();
        }
        super.evaluationPathAddLast(keyword);
    }
}
