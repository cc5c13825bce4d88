package dev.mcprace.report;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.TextNode;
import java.net.URLEncoder;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The ways in which a server may write a value back. */
final class Spellings {
    // A pattern recurses once for each such character.
    private static final int MOST_ESCAPABLE = 500;
    /** Each level of JSON inside JSON doubles them. */
    private static final String BACKSLASHES = "\\\\{1,8}";

    private Spellings() {}

    static Stream<String> usual(String value) {
        return Stream.of(
                value,
                escaped(value),
                escaped(escaped(value)),
                new String(value.getBytes(UTF_8), ISO_8859_1),
                URLEncoder.encode(value, UTF_8));
    }

    /** Each JSON or URL writer escapes its own choice of signs: .NET a plus, PHP a slash, Python all but ASCII. */
    static Optional<Pattern> anyEscaping(String value) {
        long escapable = value.chars().filter(letter -> !isPlain(letter)).count();
        return escapable == 0 || escapable > MOST_ESCAPABLE
                ? Optional.empty()
                : Optional.of(Pattern.compile(
                        value.codePoints().mapToObj(Spellings::alternatives).collect(joining())));
    }

    private static String alternatives(int codePoint) {
        String letter = Character.toString(codePoint);
        if (isPlain(codePoint)) {
            return letter;
        }
        String json = letter.chars()
                .mapToObj(unit -> BACKSLASHES + "u" + HexFormat.of().toHexDigits((char) unit))
                .collect(joining());
        String url = HexFormat.of().withPrefix("%").formatHex(letter.getBytes(UTF_8));
        String brief = escaped(letter).replaceFirst("^\\\\", "");
        return "(?:(?i:" + json + "|" + url + ")|" + BACKSLASHES + Pattern.quote(brief) + "|"
                + (codePoint == ' ' ? "[ +]" : Pattern.quote(letter)) + ")";
    }

    private static boolean isPlain(int letter) {
        return letter < 128 && (Character.isLetterOrDigit(letter) || letter == '-' || letter == '_');
    }

    private static String escaped(String value) {
        String quoted = TextNode.valueOf(value).toString();
        return quoted.substring(1, quoted.length() - 1);
    }
}
