package dev.mcprace.wire;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Markers are the tokens that we put in arguments, so that a reply or a file says which call it came from. They are
 * lower-case letters and digits, which survive slugs and file names, and are found again in any letter case.
 */
public final class Markers {
    public static final int LENGTH = 8;
    public static final Pattern PATTERN = Pattern.compile("zq[a-z0-9]{6}", Pattern.CASE_INSENSITIVE);

    // No vowels, so that a marker spells no word; no z or q, so that none starts inside another.
    private static final String ALPHABET = "bcdfghjkmnprstvx23456789";

    private static final boolean[] IN_ALPHABET = new boolean[128];

    static {
        (ALPHABET + ALPHABET.toUpperCase(Locale.ROOT)).chars().forEach(letter -> IN_ALPHABET[letter] = true);
    }

    private Markers() {}

    public static String next(Random random) {
        StringBuilder marker = new StringBuilder("zq");
        while (marker.length() < LENGTH) {
            marker.append(ALPHABET.charAt(random.nextInt(ALPHABET.length())));
        }
        return marker.toString();
    }

    public static Set<String> in(String text) {
        Set<String> found = new LinkedHashSet<>();
        collect(text, found);
        return found;
    }

    /** In field names and texts, in document order. */
    public static Set<String> in(JsonNode... values) {
        Set<String> found = new LinkedHashSet<>(4);
        for (JsonNode json : values) {
            collect(json, found);
        }
        return found;
    }

    private static void collect(JsonNode json, Set<String> found) {
        if (json.isTextual()) {
            collect(json.asText(), found);
        } else if (json.isObject()) {
            json.forEachEntry((name, value) -> {
                collect(name, found);
                collect(value, found);
            });
        } else if (json.isArray()) {
            json.forEach(element -> collect(element, found));
        }
    }

    private static void collect(String text, Set<String> found) {
        if (text.length() < LENGTH) {
            return;
        }
        // Replies can be megabytes of padding, over which indexOf is many times faster than a loop.
        int lower = text.indexOf('q');
        int upper = text.indexOf('Q');
        while (lower >= 0 || upper >= 0) {
            int at = upper < 0 || (lower >= 0 && lower < upper) ? lower : upper;
            if (at > 0 && startsAt(text, at - 1)) {
                found.add(text.substring(at - 1, at - 1 + LENGTH).toLowerCase(Locale.ROOT));
            }
            lower = at == lower ? text.indexOf('q', at + 1) : lower;
            upper = at == upper ? text.indexOf('Q', at + 1) : upper;
        }
    }

    public static boolean startsAt(String text, int start) {
        if (start + LENGTH > text.length()
                || (text.charAt(start) | 0x20) != 'z'
                || (text.charAt(start + 1) | 0x20) != 'q') {
            return false;
        }
        for (int i = start + 2; i < start + LENGTH; i++) {
            char letter = text.charAt(i);
            if (letter >= IN_ALPHABET.length || !IN_ALPHABET[letter]) {
                return false;
            }
        }
        return true;
    }

    /** Replaces each match that touches no marker. */
    public static String replaceBeside(Pattern pattern, String text, String placeholder) {
        Matcher matcher = pattern.matcher(text);
        if (!matcher.find()) {
            return text;
        }
        List<MatchResult> markers = PATTERN.matcher(text).results().toList();
        return matcher.replaceAll(match -> match.group().isEmpty()
                        || markers.stream()
                                .anyMatch(marker -> marker.start() < match.end() && match.start() < marker.end())
                ? Matcher.quoteReplacement(match.group())
                : placeholder);
    }

    /** The text with a star for each marker. */
    public static String blanked(String text) {
        return text.indexOf('q') < 0 && text.indexOf('Q') < 0
                ? text
                : PATTERN.matcher(text).replaceAll("*");
    }

    /** The text with each marker replaced by one that depends only on the old one and the salt. */
    public static String salted(String text, long salt) {
        // A pattern is slow over the megabytes of padding that may follow the last marker.
        int end = Math.min(text.length(), Math.max(text.lastIndexOf('q'), text.lastIndexOf('Q')) + LENGTH);
        return PATTERN.matcher(text.substring(0, end)).replaceAll(match -> saltedMarker(match.group(), salt))
                + text.substring(end);
    }

    private static String saltedMarker(String marker, long salt) {
        return in(marker).isEmpty()
                ? marker
                : inCaseOf(
                        marker, next(new Random(new SplittableRandom(salt ^ Long.parseLong(marker, 36)).nextLong())));
    }

    private static String inCaseOf(String model, String marker) {
        return model.startsWith("ZQ") ? marker.toUpperCase(Locale.ROOT) : model.charAt(0) + marker.substring(1);
    }

    /** Its middle marks it as ours, so that no id of the user's or the server's is ever renewed. */
    public static String uuid(Random random) {
        return new UUID((random.nextLong() << 16) | 0x4ACEL, (0x9ACEL << 48) | (random.nextLong() >>> 16)).toString();
    }
}
