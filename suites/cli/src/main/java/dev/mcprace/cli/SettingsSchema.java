package dev.mcprace.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Resources;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;

/** The JSON Schema of {@code mcprace.yaml}. The options' share is made from the options themselves. */
final class SettingsSchema {
    static final String FILE = "mcprace.schema.json";

    private SettingsSchema() {}

    static ObjectNode json() {
        ObjectNode schema = (ObjectNode) Json.parse(Resources.text(SettingsSchema.class, "own-keys.schema.json"));
        Stream.of(new TargetOptions(), new RunOptions())
                .flatMap(mixin -> new CommandLine(mixin).getCommandSpec().options().stream())
                .sorted(Comparator.comparing(CommandLine.Model.OptionSpec::longestName))
                .forEach(option -> schema.withObjectProperty("properties")
                        .set(option.longestName().substring(2), of(option)));
        return schema;
    }

    private static ObjectNode of(CommandLine.Model.OptionSpec option) {
        ObjectNode property = Json.object("description", String.join(" ", option.description()));
        Class<?> type = option.type();
        if (type.isEnum()) {
            return property.set("enum", Json.tree(type.getEnumConstants()));
        }
        List<String> types = type == boolean.class
                ? List.of("boolean")
                : type == long.class || type == int.class || type == Integer.class
                        ? List.of("integer")
                        : option.longestName().substring(2).matches(Configuration.MAPPINGS)
                                ? List.of("object", "array", "string")
                                : option.isMultiValue() ? List.of("array", "string") : List.of("string", "number");
        return property.set("type", Json.tree(types));
    }
}
