package dev.mcprace.catalog;

import dev.mcprace.base.Limit;
import java.util.regex.Pattern;

/** A server's regular expression, which may backtrack for ever. Matching gives up after a number of steps. */
public record BoundedPattern(Pattern pattern) {
    /** Nothing is known about the match. */
    public static final class TooCostly extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    public static BoundedPattern of(String regex) {
        return new BoundedPattern(Pattern.compile(regex));
    }

    public boolean find(String text) {
        return pattern.matcher(new CharSequence() {
                    private long stepsLeft = Limit.PATTERN_STEPS.get() + 10L * text.length();

                    @Override
                    public char charAt(int index) {
                        if (--stepsLeft < 0) {
                            throw new TooCostly();
                        }
                        return text.charAt(index);
                    }

                    @Override
                    public int length() {
                        return text.length();
                    }

                    @Override
                    public CharSequence subSequence(int start, int end) {
                        return text.subSequence(start, end);
                    }

                    @Override
                    public String toString() {
                        return text;
                    }
                })
                .find();
    }
}
