package dev.mcprace.catalog;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;

/** Says which tool is which operation of a model, so that long histories can be checked. */
public record ModelMapping(String name, Map<String, Mapped> operations) {
    /**
     * One operation.
     *
     * @param key the argument that holds the key
     * @param value the argument that holds the value
     * @param expected the argument that holds what a {@code cas} expects
     * @param result a JSON pointer to the result within the reply's payload; empty for all of it
     * @param arguments fixed further arguments
     */
    public record Mapped(String tool, String key, String value, String expected, String result, ObjectNode arguments) {}
}
