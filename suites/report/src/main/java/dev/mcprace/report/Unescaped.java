package dev.mcprace.report;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.stream.IntStream;

/**
 * A text with its JSON and URL escapes undone, however deeply nested, and the way back to the places in the original.
 * Each writer escapes its own choice of signs: .NET a plus, PHP a slash, Python all but ASCII.
 */
final class Unescaped {
    private final String text;
    /** The position after each escape, in this text and in the original. */
    private final int[] here;

    private final int[] there;

    Unescaped(String original) {
        StringBuilder plain = new StringBuilder(original.length());
        IntStream.Builder inPlain = IntStream.builder();
        IntStream.Builder inOriginal = IntStream.builder();
        int copied = 0;
        for (int at = 0; at < original.length(); at++) {
            char letter = original.charAt(at);
            int end = at + 1;
            if (letter == '%' && isHex(original, end, 2)) {
                letter = (char) HexFormat.fromHexDigits(original, end, end + 2);
                end += 2;
            } else if (letter == '\\') {
                while (end < original.length() && letter == '\\') {
                    letter = original.charAt(end++);
                }
                if (letter == 'u' && isHex(original, end, 4)) {
                    letter = (char) HexFormat.fromHexDigits(original, end, end + 4);
                    end += 4;
                } else if ("bfnrt".indexOf(letter) >= 0) {
                    letter = "\b\f\n\r\t".charAt("bfnrt".indexOf(letter));
                }
            } else {
                continue;
            }
            plain.append(original, copied, at).append(letter);
            inPlain.add(plain.length());
            inOriginal.add(end);
            copied = end;
            at = end - 1;
        }
        // A form writes a space as a plus.
        this.text = (copied == 0 ? original : plain + original.substring(copied)).replace('+', ' ');
        this.here = inPlain.build().toArray();
        this.there = inOriginal.build().toArray();
    }

    private static boolean isHex(String text, int from, int length) {
        return from + length <= text.length()
                && text.substring(from, from + length).chars().allMatch(HexFormat::isHexDigit);
    }

    String text() {
        return text;
    }

    /** Where the character at this position starts in the original. */
    int origin(int position) {
        int found = Arrays.binarySearch(here, position);
        int last = found >= 0 ? found : -found - 2;
        return last < 0 ? position : there[last] + position - here[last];
    }
}
