package dev.mcprace.model;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.SetupException;
import dev.mcprace.linearizability.Model;
import dev.mcprace.linearizability.Models;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Says which tool is which operation of a model, so that long histories can be checked. */
public record ModelMapping(
        String name,
        Map<String, Mapped> operations,
        @JsonIgnore @Nullable Model<?> own) {
    public ModelMapping(String name, Map<String, Mapped> operations) {
        this(name, operations, null);
    }

    /** The user's own, or else the built-in one of that name. */
    public Model<?> model() {
        return own != null
                ? own
                : Models.named(name)
                        .orElseThrow(() -> new SetupException("the model " + name
                                + " is not built in, so only the Java test that has it can judge this"));
    }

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
