package dev.mcprace.world;

/**
 * A value to keep out of all output.
 *
 * @param name under which a finding asks for it again; empty if it cannot
 * @param field the argument, option or variable that it is the value of, by which even a short one is known; or empty
 */
public record Secret(String name, String field, String value) {
    public static Secret unnamed(String value) {
        return new Secret("", "", value);
    }

    @Override
    public String toString() {
        return "a secret";
    }
}
