package dev.mcprace.report;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcprace.world.Secret;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds every copy of any number of secrets in a text, in a time that depends on the text alone. */
final class SecretIndex {
    /** A shorter value is in many texts by chance. */
    static final int SHORTEST = 8;

    /** What may stand in place of the rest of a value, where a text was clipped or normalized. */
    private static final List<String> CUTS = List.of("...", "<id>", "<time>", "<masked>", "*");

    /** Such as hunter2, which is neither a word nor a number. */
    private static final Pattern DISTINCT = Pattern.compile("(?=.*\\p{L})(?=.*\\P{L})\\S{4,}");

    private static final Pattern SEPARATOR = Pattern.compile("(?:[\"']?\\s*[:=]\\s*\\[?\\s*| )[\"']?\\z");
    private static final int LONGEST_LEAD = 100;

    /** How much of a secret stands there. */
    enum Likeness {
        EXACT,
        ESCAPED,
        PART
    }

    record Copy(int from, int to, Secret secret, Likeness likeness) {}

    private record Spelling(String text, Secret secret) {}

    private final Map<String, List<Spelling>> byStart = new HashMap<>();
    private final Map<String, List<Spelling>> byEnd = new HashMap<>();
    private final Map<String, List<Secret>> brief = new HashMap<>();
    private final Map<String, List<Secret>> byValue = new HashMap<>();
    /** Rules out nearly every position without a look-up. */
    private final BitSet filter = new BitSet();

    void add(Secret secret) {
        String value = secret.value();
        if (value.length() < SHORTEST && secret.field().isEmpty()) {
            return;
        }
        put(byValue, value, secret);
        Stream.of(value, new String(value.getBytes(UTF_8), ISO_8859_1))
                .flatMap(text -> Stream.of(text, new Unescaped(text).text()))
                .distinct()
                .forEach(text -> {
                    if (text.length() < SHORTEST) {
                        put(brief, text, secret);
                        filter.set(slot(text.hashCode()));
                        return;
                    }
                    String start = text.substring(0, SHORTEST);
                    String end = text.substring(text.length() - SHORTEST);
                    put(byStart, start, new Spelling(text, secret));
                    put(byEnd, end, new Spelling(text, secret));
                    Stream.of(start, end)
                            .forEach(part -> filter.set(slot(part.chars()
                                    .asLongStream()
                                    .reduce(0, (window, next) -> slid(window, (int) next)))));
                });
    }

    private static <T> void put(Map<String, List<T>> map, String key, T value) {
        map.computeIfAbsent(key, none -> new ArrayList<>(1)).add(value);
    }

    private static long slid(long window, int letter) {
        return (window << 8) | (letter & 0xff);
    }

    private static int slot(long key) {
        return (int) ((key * 0x9E3779B97F4A7C15L) >>> 44);
    }

    boolean isEmpty() {
        return byValue.isEmpty();
    }

    /** The secret that this value is, if the key is its field, or a path or an option that ends in it. */
    Optional<Secret> valueOf(String key, String value) {
        return byValue.getOrDefault(value, List.of()).stream()
                .filter(secret -> endsWithField(key, secret))
                .findFirst();
    }

    private static boolean endsWithField(String text, Secret secret) {
        int start = text.length() - secret.field().length();
        return !secret.field().isEmpty()
                && text.toLowerCase(Locale.ROOT).endsWith(secret.field().toLowerCase(Locale.ROOT))
                && !isWordAt(text, start - 1);
    }

    /** They may overlap. */
    List<Copy> copiesIn(String text) {
        List<Copy> copies = new ArrayList<>();
        findLong(text, copies::add);
        Unescaped plain = new Unescaped(text);
        Consumer<Copy> unescaped = copy -> {
            int from = plain.origin(copy.from);
            int to = plain.origin(copy.to);
            copies.add(new Copy(
                    from,
                    to,
                    copy.secret,
                    copy.likeness == Likeness.PART
                            ? Likeness.PART
                            : text.substring(from, to).equals(copy.secret.value())
                                    ? Likeness.EXACT
                                    : Likeness.ESCAPED));
        };
        if (!plain.text().equals(text)) {
            findLong(plain.text(), unescaped);
        }
        if (!brief.isEmpty()) {
            findBrief(plain.text(), unescaped);
        }
        return copies;
    }

    private void findLong(String text, Consumer<Copy> found) {
        long window = 0;
        for (int end = 1; end <= text.length(); end++) {
            window = slid(window, text.charAt(end - 1));
            if (end >= SHORTEST && filter.get(slot(window))) {
                String part = text.substring(end - SHORTEST, end);
                for (Spelling spelling : byStart.getOrDefault(part, List.of())) {
                    startingAt(text, end - SHORTEST, spelling, found);
                }
                for (Spelling spelling : byEnd.getOrDefault(part, List.of())) {
                    endingAt(text, end, spelling, found);
                }
            }
        }
    }

    /** The whole of it, or its start ahead of a cut. */
    private static void startingAt(String text, int from, Spelling spelling, Consumer<Copy> found) {
        String wanted = spelling.text;
        int length = SHORTEST;
        while (length < wanted.length()
                && from + length < text.length()
                && text.charAt(from + length) == wanted.charAt(length)) {
            length++;
        }
        if (length == wanted.length()) {
            boolean exact = wanted.equals(spelling.secret.value());
            found.accept(new Copy(from, from + length, spelling.secret, exact ? Likeness.EXACT : Likeness.ESCAPED));
            return;
        }
        // The first dot of a cut may be the value's own next character.
        for (int to = from + length; to >= from + Math.max(SHORTEST, length - 1); to--) {
            for (String cut : CUTS) {
                if (text.startsWith(cut, to)) {
                    found.accept(new Copy(from, to, spelling.secret, Likeness.PART));
                }
            }
        }
    }

    /** Its end, after a cut. */
    private static void endingAt(String text, int to, Spelling spelling, Consumer<Copy> found) {
        String wanted = spelling.text;
        int length = SHORTEST;
        while (length < Math.min(wanted.length(), to)
                && text.charAt(to - length - 1) == wanted.charAt(wanted.length() - length - 1)) {
            length++;
        }
        for (int from = to - length; from <= to - Math.max(SHORTEST, length - 1); from++) {
            for (String cut : CUTS) {
                if (text.startsWith(cut, from - cut.length())) {
                    found.accept(new Copy(from, to, spelling.secret, Likeness.PART));
                }
            }
        }
    }

    /** Only as a whole word, and only after its field's name if it could be an ordinary word or number. */
    private void findBrief(String text, Consumer<Copy> found) {
        for (int from = 0; from < text.length(); from++) {
            if (isWordAt(text, from - 1)) {
                continue;
            }
            int hash = 0;
            for (int to = from + 1; to < from + SHORTEST && to <= text.length(); to++) {
                hash = 31 * hash + text.charAt(to - 1);
                if (filter.get(slot(hash)) && !isWordAt(text, to)) {
                    for (Secret secret : brief.getOrDefault(text.substring(from, to), List.of())) {
                        if (DISTINCT.matcher(secret.value()).matches() || followsField(text, from, secret)) {
                            found.accept(new Copy(from, to, secret, Likeness.EXACT));
                        }
                    }
                }
            }
        }
    }

    private static boolean followsField(String text, int at, Secret secret) {
        String lead = text.substring(Math.max(0, at - LONGEST_LEAD), at);
        return SEPARATOR
                .matcher(lead)
                .results()
                .anyMatch(separator -> endsWithField(lead.substring(0, separator.start()), secret));
    }

    private static boolean isWordAt(String text, int at) {
        return at >= 0 && at < text.length() && Character.isLetterOrDigit(text.charAt(at));
    }
}
