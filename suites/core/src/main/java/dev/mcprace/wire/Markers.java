package dev.mcprace.wire;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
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
        for (int i = 0; i + LENGTH <= text.length(); i++) {
            if ((text.charAt(i) | 0x20) == 'z' && (text.charAt(i + 1) | 0x20) == 'q') {
                String candidate = text.substring(i, i + LENGTH).toLowerCase(Locale.ROOT);
                if (candidate.chars().skip(2).allMatch(letter -> ALPHABET.indexOf(letter) >= 0)) {
                    found.add(candidate);
                }
            }
        }
        return found;
    }

    public static Set<String> in(JsonNode json) {
        return in(json.toString());
    }

    /** The text with each marker replaced by one that depends only on the old one and the salt. */
    public static String salted(String text, long salt) {
        return PATTERN.matcher(text)
                .replaceAll(match -> in(match.group()).isEmpty()
                        ? match.group()
                        : next(new Random(new SplittableRandom(salt ^ Long.parseLong(match.group(), 36)).nextLong())));
    }
}
