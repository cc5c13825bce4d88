package dev.mcprace.generate;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.curiousoddman.rgxgen.RgxGen;
import com.github.curiousoddman.rgxgen.config.RgxGenOption;
import com.github.curiousoddman.rgxgen.config.RgxGenProperties;
import dev.mcprace.base.Text;
import dev.mcprace.catalog.BoundedPattern;
import dev.mcprace.catalog.Policy;
import dev.mcprace.wire.Markers;
import java.util.Base64;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;

/** Strings for a schema: a marker wherever one fits, and nothing that names a real host or file. */
final class Strings {
    private static final int LONGEST = 10_000;
    private static final double MOST_REPEATS = 5e6;

    private Strings() {}

    static Arbitrary<String> of(JsonNode schema, Field field, Style style, boolean scratchFolder) {
        return Arbitraries.randomValue(random -> {
            String marker = Markers.next(random);
            String plain = formatted(schema.path("format").asText(""), marker, random)
                    .orElseGet(() -> free(field, style, scratchFolder, marker, random));
            int shortest = Math.min(LONGEST, schema.path("minLength").asInt(0));
            int longest = Math.max(shortest, schema.path("maxLength").asInt(LONGEST));
            String padded = plain + "w".repeat(Math.max(0, shortest - plain.length()));
            String fitted =
                    padded.length() > longest ? marker.substring(Math.max(0, marker.length() - longest)) : padded;
            return schema.has("pattern")
                    ? matching(schema.path("pattern").asText(), fitted, shortest, longest, random)
                    : fitted;
        });
    }

    private static String free(Field field, Style style, boolean scratchFolder, String marker, Random random) {
        if (style == Style.SUGGESTED && !field.suggestions().isEmpty() && !field.isPath()) {
            return field.suggestions().get(random.nextInt(field.suggestions().size()));
        }
        if (style == Style.SUGGESTED && field.isPrecondition()) {
            return "";
        }
        if (style == Style.SUGGESTED && field.isDate()) {
            return formatted(random.nextBoolean() ? "date" : "date-time", marker, random)
                    .orElseThrow();
        }
        if (style == Style.SUGGESTED && Text.words(field.name()).contains("email")) {
            return formatted("email", marker, random).orElseThrow();
        }
        if (style == Style.FOLDER && field.isPath()) {
            return scratchFolder ? "{dir}" : ".";
        }
        boolean path = style == Style.ALL_PATHS || (field.isPath() && style != Style.RELATIVE);
        if (!path || !scratchFolder) {
            return marker;
        }
        Matcher extension = Pattern.compile("(?<![\\w/])\\.[a-z]{2,4}\\b").matcher(field.description());
        return "{dir}/" + marker + (extension.find() ? extension.group() : "");
    }

    private static Optional<String> formatted(String format, String marker, Random random) {
        String day = "2031-03-1" + random.nextInt(10);
        return Optional.ofNullable(
                switch (format) {
                    case "date" -> day;
                    case "date-time" -> day + "T10:00:00Z";
                    case "time" -> "10:00:00Z";
                    case "duration" -> "PT1S";
                    case "email", "idn-email" -> marker + "@example.com";
                    case "hostname", "idn-hostname" -> marker + ".invalid";
                    case "uri", "url", "iri", "uri-reference", "iri-reference", "uri-template" ->
                        "https://" + marker + ".invalid/";
                    case "ipv4" -> "127.0.0.1";
                    case "ipv6" -> "::1";
                    case "uuid" -> Markers.uuid(random);
                    case "json-pointer" -> "/" + marker;
                    case "byte", "base64" -> Base64.getEncoder().encodeToString(marker.getBytes(UTF_8));
                    default -> null;
                });
    }

    /** A rough upper bound on the length of what the pattern generates, since repeated groups multiply. */
    private static double repeats(String regex, int unbounded) {
        ToDoubleFunction<MatchResult> count = quantifier -> quantifier.group(1) == null
                ? Math.max(6, unbounded)
                : Math.max(1, Double.parseDouble(quantifier.group(1)));
        String quantifier = "(?:[*+]|\\{(?:\\d*,)?(\\d+),?})";
        return Pattern.compile(quantifier)
                        .matcher(regex)
                        .results()
                        .mapToDouble(count)
                        .max()
                        .orElse(1)
                * Pattern.compile("\\)" + quantifier)
                        .matcher(regex)
                        .results()
                        .mapToDouble(count)
                        .reduce(1, (product, factor) -> product * factor);
    }

    /** rgxgen gets lookaheads wrong, so each string is tested; a miss is left for the validator to refuse. */
    private static String matching(String regex, String preferred, int shortest, int longest, Random random) {
        try {
            BoundedPattern pattern = BoundedPattern.of(regex);
            RgxGenProperties properties = new RgxGenProperties();
            RgxGenOption.INFINITE_PATTERN_REPETITION.setInProperties(
                    properties, Math.max(6, repeats(regex, shortest) > MOST_REPEATS ? 0 : shortest));
            Stream<String> made = Stream.generate(
                            () -> RgxGen.parse(properties, regex).generate(random))
                    .limit(repeats(regex, 0) > MOST_REPEATS ? 0 : 30)
                    // A wildcard brings any punctuation; plain tokens are what is safe to send.
                    .flatMap(text -> Stream.of(text.replaceAll("[^\\w.@:+-]", "a"), text))
                    .filter(Policy::mayReuse);
            return Stream.concat(
                            Stream.of(
                                    preferred, preferred.toUpperCase(Locale.ROOT), preferred + "A1", preferred + "A1!"),
                            made)
                    .filter(text ->
                            text.length() >= Math.max(1, shortest) && text.length() <= longest && pattern.find(text))
                    .findFirst()
                    .orElse(preferred);
        } catch (RuntimeException | StackOverflowError unsupported) {
            return preferred;
        }
    }
}
