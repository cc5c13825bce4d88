package dev.mcprace.model;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Message;
import dev.mcprace.wire.Payload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What stays the same between replies of one kind, whatever their language: their fields, flags and fixed words. It
 * tells {@code {"saved":true}} from {@code {"saved":false}}, and takes two ids for the same.
 */
public record ReplyKind(@JsonValue List<String> tokens) {
    /** Fits every reply that is not flagged as an error. */
    static final ReplyKind ANY = new ReplyKind(List.of("..."));

    private static final String ONE_TOKEN = "*";
    private static final String ZERO = "0";
    private static final String POSITIVE = "#";
    private static final String ECHO = "@";
    private static final String ERROR = "!";
    private static final String FIXED = "w";
    private static final int MOST_TOKENS = 60;
    private static final int LONGEST = 300;
    private static final Pattern WORD =
            Pattern.compile("[A-Za-z0-9_]++(?:(?:-++|[.:/])[A-Za-z0-9_]++)*+|[\\p{L}&&[^A-Za-z]]++");

    /** The tokens of a size's unit, as a word and as a field's text. It changes as a thing grows, which is no verdict. */
    private static final Set<String> SIZE_UNITS = Stream.of(
                    "B", "bytes", "Bytes", "kB", "KB", "KiB", "MB", "MiB", "GB", "GiB")
            .map(ReplyKind::hashed)
            .flatMap(unit -> Stream.of(unit, hashed(List.of(ONE_TOKEN, unit).toString())))
            .collect(Collectors.toUnmodifiableSet());

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public ReplyKind {
        tokens = List.copyOf(tokens);
    }

    /** What a read returns changes with the state, so unless {@code detailed}, only its outline counts. */
    public static ReplyKind of(Message request, Message reply, Hints hints, boolean detailed) {
        JsonNode payload = hints.masked(reply.isError() ? reply.error().path("message") : reply.payload());
        JsonNode arguments = request.params().path("arguments");
        List<String> tokens = new ArrayList<>(Payload.flaggedAsError(reply) ? List.of(ERROR) : List.of());
        if (payload.isTextual()) {
            tokens.addAll(words(payload.asText(), arguments, detailed || !tokens.isEmpty() ? 12 : 3));
        } else if (detailed) {
            describe(payload, arguments, tokens);
        } else if (payload.isObject()) {
            fields(payload).forEach(name -> tokens.add(hashed(name)));
        } else {
            tokens.add(payload.getNodeType().name());
        }
        return new ReplyKind(tokens);
    }

    /** Whether the two differ only where one of them repeats an argument. */
    public boolean equalsButForEchoes(ReplyKind other) {
        return tokens.size() == other.tokens.size()
                && IntStream.range(0, tokens.size())
                        .allMatch(i -> tokens.get(i).equals(other.tokens.get(i))
                                || tokens.get(i).equals(ECHO)
                                || other.tokens.get(i).equals(ECHO));
    }

    /** Whether the two differ only where one has a zero or a null. That may be a verdict, the first of some positions, or a time too short to measure. */
    public boolean equalsButForZeros(ReplyKind other) {
        UnaryOperator<String> anyNumber = token -> isNothing(token) ? POSITIVE : token;
        return tokens.stream()
                .map(anyNumber)
                .toList()
                .equals(other.tokens.stream().map(anyNumber).toList());
    }

    /** Whether the two differ only where this one has a number, and the other a zero or a null. */
    public boolean fillsZerosOf(ReplyKind other) {
        return equalsButForZeros(other)
                && IntStream.range(0, tokens.size())
                        .allMatch(i -> !isNothing(tokens.get(i)) || isNothing(other.tokens.get(i)));
    }

    private static boolean isNothing(String token) {
        return token.equals(ZERO) || token.equals("null");
    }

    /** Those that name a part of the reply, and not a thing that is stored. */
    private static Stream<String> fields(JsonNode object) {
        return object.propertyStream()
                .map(Map.Entry::getKey)
                .filter(name -> !hasDigit(name) && Markers.in(name).isEmpty())
                .limit(MOST_TOKENS)
                .sorted();
    }

    private static void describe(JsonNode value, JsonNode arguments, List<String> tokens) {
        if (tokens.size() >= MOST_TOKENS) {
            return;
        }
        if (value.isObject()) {
            fields(value).forEach(name -> {
                tokens.add(hashed(name));
                describe(value.path(name), arguments, tokens);
            });
        } else if (value.isArray()) {
            tokens.add(value.isEmpty() ? "[]" : "[");
            value.valueStream().limit(1).forEach(first -> describe(first, arguments, tokens));
        } else if (value.isNumber()) {
            // A count of zero and a status code are verdicts too.
            double number = value.doubleValue();
            tokens.add(
                    number <= 0
                            ? ZERO
                            : value.isInt() && number >= 200 && number < 600
                                    ? POSITIVE + value.intValue() / 100
                                    : POSITIVE);
        } else if (value.isTextual()) {
            List<String> words = words(value.asText(), arguments, 12);
            tokens.add(words.size() == 1 ? words.get(0) : hashed(words.toString()));
        } else {
            tokens.add(value.asText());
        }
    }

    private static List<String> words(String text, JsonNode arguments, int most) {
        List<String> words = new ArrayList<>();
        String start = Text.clip(text, LONGEST).strip();
        Matcher matcher = WORD.matcher(
                start.indexOf('\n') < 0 && start.indexOf('\r') < 0
                        ? start
                        : start.lines().findFirst().orElse(""));
        while (words.size() < most && matcher.find()) {
            String word = matcher.group();
            String token = !Markers.in(word).isEmpty() || Json.anyText(arguments, word::equals)
                    ? ECHO
                    : hasDigit(word) ? ONE_TOKEN : hashed(word);
            // A list of things is one token, however long it is.
            if (token.length() > 1
                    || words.isEmpty()
                    || words.get(words.size() - 1).length() > 1) {
                words.add(token);
            }
        }
        return words;
    }

    private static boolean hasDigit(String text) {
        return text.chars().anyMatch(Character::isDigit);
    }

    // Kinds are stored, and a word could be part of a secret that scrubbing no longer recognises.
    private static String hashed(String word) {
        return FIXED + Integer.toUnsignedString(word.hashCode(), 36);
    }

    /** Whether the two have the same fields and fixed words, whatever their numbers and flags. */
    public boolean wordedLike(ReplyKind other) {
        return fixedWords().equals(other.fixedWords());
    }

    private List<String> fixedWords() {
        return tokens.stream().filter(token -> token.startsWith(FIXED)).toList();
    }

    public boolean flagged() {
        return !tokens.isEmpty() && tokens.get(0).equals(ERROR);
    }

    /** Whether a reply is of this known kind. */
    public boolean covers(ReplyKind reply) {
        if (flagged() != reply.flagged()) {
            return false;
        }
        return equals(ANY)
                || (tokens.size() == reply.tokens.size()
                        && IntStream.range(0, tokens.size()).allMatch(i -> covers(tokens.get(i), reply.tokens.get(i))));
    }

    private static boolean covers(String known, String token) {
        return known.equals(token)
                || known.equals(ONE_TOKEN)
                || (known.equals(POSITIVE) && token.startsWith(POSITIVE))
                || (SIZE_UNITS.contains(known) && SIZE_UNITS.contains(token));
    }
}
