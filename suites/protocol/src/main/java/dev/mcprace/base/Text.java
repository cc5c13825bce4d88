package dev.mcprace.base;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Small pieces of wording. */
public final class Text {
    private static final Pattern QUOTED = Pattern.compile("['\"`](\\w[\\w./:+-]{0,39})['\"`]");
    private static final String LEAD =
            "(?i)\\b(?:one of|such as|e\\.g\\.|for example|(?:allowed|valid|supported|available)(?: \\w+)?(?: are|(?=:)))[:,]? \\[?";
    private static final Pattern LISTED_IN_QUOTES = Pattern.compile(
            LEAD + "(['\"]\\w[\\w./:+-]{0,39}+['\"](?:(?:,? or |, ?)['\"]\\w[\\w./:+-]{0,39}+['\"]){0,24}+)");
    private static final Pattern LISTED =
            Pattern.compile(LEAD + "(\\w[\\w./:+-]{0,39}+(?:(?:,? or |, ?| ?\\| ?)\\w[\\w./:+-]{0,39}+){0,24}+)");

    private static final String WORD = "\\w[\\w-]{0,39}+";
    private static final String COMMA = "(?:,? or |, ?| ?\\| ?)";
    private static final Pattern ENUMERATED = Pattern.compile("(?:[:(\\[]|\\bare) ?(" + WORD + "(?:(?:" + COMMA + WORD
            + "){3,24}+|(?:" + COMMA + WORD + "){1,2}+(?=[.)\\]\\n'\"]|$)))");
    // A quoted word before a colon is a field of the reply.
    private static final Pattern QUOTED_LIST =
            Pattern.compile("(['\"]" + WORD + "['\"](?:" + COMMA + "['\"]" + WORD + "['\"](?! ?:)){1,24}+)");

    private static final Pattern WORD_OF_NAME = Pattern.compile("[A-Z]+(?=[A-Z][a-z]{2})|[A-Z]+[a-z0-9]*|[a-z0-9]+");

    private static final Memo<List<String>> WORDS = new Memo<>(identifier -> WORD_OF_NAME
            .matcher(identifier)
            .results()
            .map(word -> word.group().toLowerCase(Locale.ROOT))
            .toList());

    private static final Set<String> UNCUT = ConcurrentHashMap.newKeySet();

    private Text() {}

    /** The plain words that a text quotes or lists. */
    public static List<String> examples(String text) {
        return Stream.concat(QUOTED.matcher(text).results().map(match -> match.group(1)), choices(text).stream())
                .distinct()
                .toList();
    }

    /** Those that it lists, in quotes, in brackets or after words such as "one of". */
    public static List<String> choices(String text) {
        return Stream.of(QUOTED_LIST, LISTED_IN_QUOTES, LISTED, ENUMERATED)
                .flatMap(pattern -> pattern.matcher(text).results())
                .flatMap(match -> Stream.of(match.group(1).split(",? or |, ?| ?\\| ?", -1)))
                .map(word -> word.replaceAll("['\"]|[.:]$", ""))
                .filter(word -> !word.equals("etc"))
                .distinct()
                .toList();
    }

    /** A secret is found, and withheld, only while it is whole. */
    public static void neverClip(String secret) {
        UNCUT.add(secret);
    }

    public static String clip(String text, int most) {
        if (text.length() <= most) {
            return text;
        }
        int end = Math.max(0, most - 3);
        for (String whole : UNCUT) {
            int start = text.lastIndexOf(whole, end - 1);
            end = start >= 0 && start + whole.length() > end ? start : end;
        }
        return text.substring(0, end > 0 && Character.isHighSurrogate(text.charAt(end - 1)) ? end - 1 : end) + "...";
    }

    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    public static String seconds(long millis) {
        return String.format(Locale.ROOT, "%.1f s", millis / 1000.0);
    }

    /** The lower-case words of an identifier in any naming style. */
    public static List<String> words(String identifier) {
        return WORDS.of(identifier);
    }

    /** A hint to append to an "unknown name" message, or nothing when no known name is close. */
    public static String suggestion(String unknown, Collection<String> known) {
        return known.stream()
                .min(Comparator.comparingInt(name -> distance(unknown, name)))
                .filter(name -> distance(unknown, name) <= Math.max(2, unknown.length() / 3))
                .map(name -> " Did you mean '" + name + "'?")
                .orElse("");
    }

    /** A hint to append to a syntax error, since a parser names a later place and the user sees nothing there. */
    public static String noBreakSpace(String file) {
        int at = file.indexOf('\u00a0');
        return at < 0
                ? ""
                : ". Line " + file.substring(0, at + 1).lines().count()
                        + " has a no-break space, as copied text often does; type a plain one.";
    }

    private static int distance(String from, String to) {
        int[] row = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 1; i <= from.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= to.length(); j++) {
                boolean same = Character.toLowerCase(from.charAt(i - 1)) == Character.toLowerCase(to.charAt(j - 1));
                int replaced = diagonal + (same ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[to.length()];
    }
}
