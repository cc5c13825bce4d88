package dev.mcprace.linearizability;

/**
 * One call and its result. Leave out a call that is known to have had no effect.
 *
 * @param key which independent part of the state it concerns, or {@link #NIL}
 * @param input its argument, or {@link #NIL}; values are compared with {@code equals}
 * @param output its result, or {@link #NIL}; not looked at if the outcome is unknown
 * @param ended {@link #NEVER} if the outcome is unknown: it may take effect at any later time, or not at all
 */
public record Operation(String name, Object key, Object input, Object output, long began, long ended) {
    /** No value. */
    public static final Object NIL = Nil.NIL;

    public static final long NEVER = Long.MAX_VALUE;

    private enum Nil {
        NIL;

        @Override
        public String toString() {
            return "null";
        }
    }

    public Operation {
        if (ended < began) {
            throw new IllegalArgumentException("an operation cannot end before it begins");
        }
    }

    public boolean unknown() {
        return ended == NEVER;
    }

    @Override
    public String toString() {
        return name
                + (key.equals(NIL) ? "" : " " + key)
                + (input.equals(NIL) ? "" : " " + input)
                + (unknown()
                        ? " (outcome unknown)"
                        : output.equals(input) && !input.equals(NIL) ? "" : " -> " + output);
    }
}
