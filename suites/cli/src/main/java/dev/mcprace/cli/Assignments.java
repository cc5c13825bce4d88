package dev.mcprace.cli;

import dev.mcprace.base.SetupException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The options of the form NAME=VALUE. */
final class Assignments {
    private Assignments() {}

    static Map.Entry<String, String> split(String entry, String separator, String usage) {
        String[] parts = entry.split(separator, 2);
        if (parts.length < 2 || parts[0].isBlank()) {
            throw new SetupException(usage);
        }
        return Map.entry(parts[0].strip(), parts[1].strip());
    }

    /** What stands there may be the secret itself, by mistake, so only a plain name is repeated. */
    static String variable(String name, String option) {
        String value = System.getenv(name);
        if (value == null) {
            throw new SetupException(option
                    + (name.matches("[A-Z][A-Z0-9_]*|[a-z_]{1,16}")
                            ? " names the variable " + name + ", which is not set"
                            : " needs the name of a variable that is set, and not a value"));
        }
        return value;
    }

    static Map<String, String> headers(List<String> literal, List<String> byVariable) {
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        Stream.concat(
                        literal.stream().map(header -> split(header, ":", "--header needs 'NAME: VALUE'")),
                        byVariable.stream()
                                .map(header -> split(header, "=", "--header-env needs NAME=VARIABLE"))
                                .map(parts -> Map.entry(
                                        parts.getKey(),
                                        variable(parts.getValue(), "--header-env")
                                                .strip())))
                .forEach(header -> {
                    if (!headers.computeIfAbsent(header.getKey(), name -> header.getValue())
                            .equals(header.getValue())) {
                        throw new SetupException("the header " + header.getKey()
                                + " has two values. Give one; for several users, give --identity for each.");
                    }
                });
        return headers;
    }
}
