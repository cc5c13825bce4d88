package dev.mcprace.check;

import dev.mcprace.history.TraceEntry.Frame;
import org.jspecify.annotations.Nullable;

/**
 * One clause of an interleaving, such as "A read notes.json", with its place in the source.
 *
 * @param caller where that place is in a helper, the line that called the helper
 */
public record Move(
        String what,
        String file,
        int line,
        boolean byRival,
        @Nullable Frame caller) {
    public Move(String what, String file, int line, boolean byRival) {
        this(what, file, line, byRival, null);
    }

    public Move(String what, String file, int line) {
        this(what, file, line, false);
    }

    Move calledFrom(@Nullable Frame frame) {
        return new Move(what, file, line, byRival, frame);
    }

    /** The same move at the line of its caller, if it has one. */
    public Move outer() {
        return caller == null ? this : new Move(what, caller.file(), caller.line(), byRival);
    }

    /** As in "store.js:41". */
    public String place() {
        return file.replaceFirst(".*[/\\\\]", "") + ":" + line;
    }

    @Override
    public String toString() {
        return what
                + (file.isEmpty() ? "" : " at " + place())
                + (caller == null ? "" : ", for the call at " + outer().place());
    }
}
