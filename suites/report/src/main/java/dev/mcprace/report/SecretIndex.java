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
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds every copy of any number of secrets in a text, in a time that depends on the text alone. */
final class SecretIndex {
    /** A shorter value is in many texts by chance. */
    static final int SHORTEST = 8;

    /** What may stand in place of the rest of a value, where a text was clipped or normalized. */
    private static final List<String> CUTS = List.of("...", "<id>", "<time>", "<masked>", "*");

    /** Such as hunter2, which is neither a word nor a number. */
    private static final Pattern DISTINCT = Pattern.compile("(?=.*\\p{L})(?=.*\\P{L})\\S{4,}");

    /** Between a field and its value, also where a line of source compares the two. */
    private static final Pattern SEPARATOR = Pattern.compile("(?:[\"']?]?\\s*(?:[:=]|[!=]==?)\\s*\\[?\\s*| )[\"']?\\z");

    private static final int LONGEST_LEAD = 100;
    private static final Secret CLIPPED = Secret.unnamed("");

    /** How much of a secret stands there. */
    enum Likeness {
        EXACT,
        ESCAPED,
        PART
    }

    record Copy(int from, int to, Secret secret, Likeness likeness) {}

    /** Texts with the same first characters, of which there may be thousands. */
    private static final class Family {
        private final TreeMap<String, Secret> members = new TreeMap<>();
        private int longest;

        /** Of two secrets with one spelling, that which can be given again stays. */
        void add(String text, Secret secret) {
            members.merge(text, secret, (first, second) -> first.name().isEmpty() ? second : first);
            longest = Math.max(longest, text.length());
        }

        /** The longest one that the text starts with. */
        Map.@Nullable Entry<String, Secret> starting(String text) {
            Map.Entry<String, Secret> member = members.floorEntry(text);
            while (member != null && !text.startsWith(member.getKey())) {
                member = members.floorEntry(text.substring(0, shared(text, member.getKey())));
            }
            return member;
        }

        /** How far the text follows any of them. */
        int reach(String text) {
            return Math.max(shared(text, members.floorKey(text)), shared(text, members.ceilingKey(text)));
        }

        private static int shared(String text, @Nullable String other) {
            int length = 0;
            while (other != null
                    && length < Math.min(text.length(), other.length())
                    && text.charAt(length) == other.charAt(length)) {
                length++;
            }
            return length;
        }
    }

    private final Map<String, Family> byStart = new HashMap<>();
    /** These are stored backwards. */
    private final Map<String, Family> byEnd = new HashMap<>();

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
                    byStart.computeIfAbsent(start, none -> new Family()).add(text, secret);
                    byEnd.computeIfAbsent(end, none -> new Family()).add(reversed(text), secret);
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
                Family starts = byStart.get(part);
                if (starts != null) {
                    startingAt(text, end - SHORTEST, starts, found);
                }
                Family ends = byEnd.get(part);
                if (ends != null) {
                    endingAt(text, end, ends, found);
                }
            }
        }
    }

    /** A whole secret, or the start of one ahead of a cut. */
    private static void startingAt(String text, int from, Family family, Consumer<Copy> found) {
        String ahead = text.substring(from, Math.min(text.length(), from + family.longest));
        Map.Entry<String, Secret> whole = family.starting(ahead);
        if (whole != null) {
            Likeness likeness = whole.getKey().equals(whole.getValue().value()) ? Likeness.EXACT : Likeness.ESCAPED;
            found.accept(new Copy(from, from + whole.getKey().length(), whole.getValue(), likeness));
        }
        // The first dot of a cut may be the value's own next character.
        int reach = family.reach(ahead);
        for (int to = from + reach; to >= from + Math.max(SHORTEST, reach - 1); to--) {
            for (String cut : CUTS) {
                if (text.startsWith(cut, to)) {
                    found.accept(new Copy(from, to, CLIPPED, Likeness.PART));
                }
            }
        }
    }

    /** The end of one, after a cut. */
    private static void endingAt(String text, int to, Family family, Consumer<Copy> found) {
        int reach = family.reach(reversed(text.substring(Math.max(0, to - family.longest), to)));
        for (int from = to - reach; from <= to - Math.max(SHORTEST, reach - 1); from++) {
            for (String cut : CUTS) {
                if (text.startsWith(cut, from - cut.length())) {
                    found.accept(new Copy(from, to, CLIPPED, Likeness.PART));
                }
            }
        }
    }

    private static String reversed(String text) {
        return new StringBuilder(text).reverse().toString();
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
