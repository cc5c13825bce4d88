package dev.mcprace.base;

import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How much of a server mcprace will take. The protocol sets no such limits, so passing one accuses nobody. They hold
 * for the whole JVM, and start from the system properties {@code mcprace.limit.NAME}.
 */
public enum Limit {
    FRAME_BYTES(40 << 20),
    NESTING(200),
    TOOLS(20_000),
    PAGES(10_000),
    SCHEMA_DEPTH(24),
    SCHEMA_SIZE(100_000),
    PATTERN_STEPS(1_000_000),
    SCENARIO_FRAMES(100_000),
    SCENARIO_BYTES(100 << 20),
    STDERR_BYTES(512 << 10),
    FILES(5000),
    FILE_BYTES(64 << 20);

    private static final Pattern ASSIGNMENT = Pattern.compile("([a-z-]+)=(\\d{1,10}) ?(?i:([km])i?b?)?");

    @SuppressWarnings("ImmutableEnumChecker") // set once, before any target starts
    private final AtomicInteger value;

    Limit(int usual) {
        this.value = new AtomicInteger(Integer.getInteger("mcprace.limit." + this, usual));
    }

    public int get() {
        return value.get();
    }

    /** Takes {@code NAME=NUMBER}, where the number may end in K or M. */
    public static void set(String assignment) {
        Matcher parts = ASSIGNMENT.matcher(assignment);
        List<String> names = Stream.of(values()).map(Limit::toString).toList();
        if (!parts.matches() || !names.contains(parts.group(1))) {
            throw new SetupException("--limit needs NAME=NUMBER, not '" + assignment + "'. The limits are "
                    + String.join(", ", names) + ".");
        }
        long number = Long.parseLong(parts.group(2))
                << (parts.group(3) == null ? 0 : parts.group(3).equalsIgnoreCase("k") ? 10 : 20);
        if (number < 1 || number > 1 << 30) {
            throw new SetupException("--limit " + parts.group(1) + " must be from 1 to 1024M");
        }
        values()[names.indexOf(parts.group(1))].value.set((int) number);
    }

    /** Words such as "more than 200 (--limit nesting)". */
    public String passed() {
        int number = get();
        return "more than "
                + (name().endsWith("BYTES")
                        ? number % (1 << 20) == 0 ? (number >> 20) + " MiB" : number + " bytes"
                        : number)
                + " (--limit " + this + ")";
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
