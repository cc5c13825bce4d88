package dev.mcprace.report;

import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Text for a terminal or a CI log: 80 columns, with nothing in it that a server could use to steer either. */
public final class Lines {
    public static final int WIDTH = 80;

    private final StringBuilder text = new StringBuilder();
    private final UnaryOperator<String> scrub;

    public Lines(UnaryOperator<String> scrub) {
        this.scrub = scrub;
    }

    /** Control and direction characters become visible, and so do the prefixes of CI log commands. */
    public static String inert(String text) {
        return Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]")
                .matcher(text.replace('\t', ' ').replace('\n', ' '))
                .replaceAll(
                        match -> String.format("\\\\u%04x", (int) match.group().charAt(0)))
                .replaceAll("^(\\s*):(?=:)", "$1: ")
                .replaceAll("##(?=(vso|teamcity)?\\[)", "## ");
    }

    /** A word as a POSIX shell needs it. */
    public static String quoted(String word) {
        return word.matches("[\\w@%+=:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    public Lines blank() {
        text.append('\n');
        return this;
    }

    /** Not wrapped, for lines that are laid out already or must be pasted. */
    public Lines exact(String line) {
        text.append(inert(scrub.apply(line)).stripTrailing()).append('\n');
        return this;
    }

    public Lines wrapped(int indent, String paragraph) {
        return hanging(indent, 0, paragraph);
    }

    /** Lines after the first are indented further. */
    public Lines hanging(int indent, int hang, String paragraph) {
        String rest = inert(scrub.apply(paragraph));
        for (int margin = indent; !rest.isEmpty(); margin = indent + hang) {
            int room = WIDTH - margin;
            int space = rest.lastIndexOf(' ', room);
            int end = rest.length() <= room ? rest.length() : space > room / 3 ? space : room;
            exact(" ".repeat(margin) + rest.substring(0, end));
            rest = rest.substring(end).stripLeading();
        }
        return this;
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
