package dev.mcprace.cli;

import dev.mcprace.wire.Revision;
import java.time.Duration;
import java.util.Arrays;
import java.util.regex.Pattern;
import picocli.CommandLine;

/** Reads option values. */
final class Converters {
    private static final Pattern PART = Pattern.compile("(\\d{1,9}(?:\\.\\d+)?)\\s*(ms|s|m|h|$)");

    private Converters() {}

    static CommandLine registeredOn(CommandLine parser) {
        return parser.setCaseInsensitiveEnumValuesAllowed(true)
                .registerConverter(Duration.class, Converters::duration)
                .registerConverter(Revision.class, Converters::revision);
    }

    static Duration duration(String text) {
        double millis = PART.matcher(text)
                .results()
                .mapToDouble(part -> Double.parseDouble(part.group(1))
                        * switch (part.group(2)) {
                            case "ms" -> 1;
                            case "m" -> 60_000;
                            case "h" -> 3_600_000;
                            default -> 1000;
                        })
                .sum();
        if (!PART.matcher(text).replaceAll("").isBlank() || millis < 1 || millis > 1e11) {
            throw new CommandLine.TypeConversionException("'" + text + "' is not a time such as 500ms, 15s or 10m");
        }
        return Duration.ofMillis((long) millis);
    }

    static Revision revision(String date) {
        return Revision.find(date)
                .orElseThrow(() -> new CommandLine.TypeConversionException(
                        "'" + date + "' is not one of " + Arrays.toString(Revision.values())));
    }
}
