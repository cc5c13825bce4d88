package dev.mcprace.junit;

import dev.mcprace.base.Json;
import dev.mcprace.model.ModelMapping;

/** Says which tool is an operation of a model, and which of its arguments mcprace should vary. */
public final class ToolOperation {
    private final String name;
    private final String tool;
    private String key = "";
    private String value = "";
    private String expected = "";
    private String result = "";

    private ToolOperation(String name, String tool) {
        this.name = name;
        this.tool = tool;
    }

    public static ToolOperation of(String operation, String tool) {
        return new ToolOperation(operation, tool);
    }

    public ToolOperation key(String argument) {
        key = argument;
        return this;
    }

    public ToolOperation value(String argument) {
        value = argument;
        return this;
    }

    /** For an operation named {@code cas}. */
    public ToolOperation expected(String argument) {
        expected = argument;
        return this;
    }

    /** A JSON pointer into what the tool returns. Without it, all of that is the output. */
    public ToolOperation result(String pointer) {
        result = pointer;
        return this;
    }

    String name() {
        return name;
    }

    ModelMapping.Mapped mapped() {
        return new ModelMapping.Mapped(tool, key, value, expected, result, Json.object());
    }
}
