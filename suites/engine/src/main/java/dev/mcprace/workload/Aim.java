package dev.mcprace.workload;

import java.util.List;

/**
 * One way to race a pair of tools. A pair's duty is a list of these.
 *
 * @param reversed whether the second call goes first. Between two calls of one tool it has its arguments mirrored too
 * @param round chooses among the tool's calls, the field that collides, and what the store holds at the start
 * @param point where the call that goes first is held while the other passes; empty if they are only sent together
 */
public record Aim(Keys keys, boolean reversed, int round, String point) {
    /** What the two calls have in common. */
    public enum Keys {
        /** They act on one record, with values of their own. */
        ONE_RECORD,
        APART,
        /** They act on different records, and bring the same name or key. */
        ONE_VALUE,
        BOTH;

        boolean shareRecord() {
            return this == ONE_RECORD || this == BOTH;
        }

        boolean shareValue() {
            return this == ONE_VALUE || this == BOTH;
        }
    }

    /** The same with other calls, after tries that did not count. The keys change only where the calls were refused with them. */
    public Aim after(int misses, int refusals) {
        List<Keys> all = List.of(Keys.values());
        return new Aim(all.get((all.indexOf(keys) + refusals / 2) % all.size()), reversed, round + misses, point);
    }
}
