package dev.mcprace.campaign;

import dev.mcprace.confirm.Trial;
import dev.mcprace.scenario.Connections;
import java.util.List;
import java.util.Optional;

/**
 * One thing that a pass needs, and how much of it has been done.
 *
 * @param names a tool; two tools; or a workload and one of its shapes
 * @param needed the tries that it takes; 0 for a tool that safety withholds
 * @param obstacle why it is open, if it is
 * @param detail what the server or the search had to say of that
 * @param field for a tool, an argument that the user could supply
 */
public record Duty(
        Kind kind, List<String> names, int needed, int done, Obstacle obstacle, String detail, String field) {
    /** A race that shows in half of all tries shows in this many, 97 times in 100. */
    public static final int PAIR_TRIES = 5;

    public enum Kind {
        /** A tool that may write works, and changes something. */
        WRITE,
        /** Any other tool works. */
        READ,
        /** Two tools, or two calls of one, overlap and are judged. */
        PAIR,
        /** A shape of scenario runs to its end. */
        PROBE
    }

    public enum Obstacle {
        TIME,
        REFUSED,
        NO_EFFECT,
        NO_RESET,
        /** Its scenarios ran, and came to no verdict. */
        UNJUDGED,
        /** Its calls got HTTP 401 or 403. */
        UNAUTHORIZED,
        /** Safety allows no write at all. */
        WITHHELD
    }

    static Duty of(Kind kind, List<String> names, int needed) {
        return new Duty(kind, names, needed, 0, Obstacle.TIME, "", "");
    }

    List<Object> key() {
        return List.of(kind, names);
    }

    Duty plus(int tries) {
        return new Duty(kind, names, needed, done + tries, obstacle, detail, field);
    }

    Duty closed() {
        return plus(Math.max(0, needed - done));
    }

    Duty blocked(Obstacle by, String why, String argument) {
        return new Duty(kind, names, needed, done, by, why, argument);
    }

    /** After this trial, the last of several that came to no verdict. */
    Duty unjudged(Optional<Trial> last) {
        return last.stream()
                .flatMap(trial -> trial.evidence().unauthorized().stream()
                        .map(call -> blocked(
                                Obstacle.UNAUTHORIZED,
                                call.subject() + " was refused with HTTP " + call.status()
                                        + (Connections.isUsers(call.connection())
                                                ? " for " + trial.evidence().caller(call.connection())
                                                : ""),
                                "")))
                .findFirst()
                .orElse(blocked(Obstacle.UNJUDGED, "", ""));
    }

    /** Each of several shards owes its share of the tries. */
    boolean open(Shard shard) {
        return (long) done * shard.count() < needed;
    }
}
