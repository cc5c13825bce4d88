package dev.mcprace.campaign;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.mcprace.base.Text;
import dev.mcprace.check.Evidence;
import dev.mcprace.check.Severity;
import dev.mcprace.confirm.Trial;
import dev.mcprace.history.Exchange;
import dev.mcprace.model.FurthestAttempt;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Connections;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Payload;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One thing that a pass needs, and how much of it has been done.
 *
 * @param names a tool; two tools; or a workload and one of its shapes
 * @param needed the tries that it takes; 0 for a tool that safety withholds
 * @param obstacle why it is open, if it is
 * @param detail what the server or the search had to say of that
 * @param field for a tool, an argument that the user could supply
 * @param refused the call that did not work in its last race, after that race's set-up
 */
public record Duty(
        Kind kind,
        List<String> names,
        int needed,
        int done,
        Obstacle obstacle,
        String detail,
        String field,
        @JsonIgnore @Nullable FurthestAttempt refused) {

    public enum Kind {
        /** A tool that may write works, and changes something. */
        WRITE,
        /** Any other tool works. */
        READ,
        /** Two tools, or two calls of one, overlap and are judged. */
        PAIR,
        /** A shape of scenario runs to its end. */
        PROBE,
        /** A prompt is answered. */
        PROMPT,
        /** One of the user's rules is evaluated. */
        INVARIANT,
        /** An operation of a described API, which a tool has called, is modelled. */
        OPERATION,
        /** A suspected error is confirmed or refuted. */
        SUSPICION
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
        WITHHELD,
        /** It was seen, no control explains it, and it did not show again. */
        UNCONFIRMED
    }

    static Duty of(Kind kind, List<String> names, int needed) {
        return new Duty(kind, names, needed, 0, Obstacle.TIME, "", "", null);
    }

    public boolean aboutTools() {
        return kind == Kind.WRITE || kind == Kind.READ || kind == Kind.PAIR;
    }

    List<Object> key() {
        return List.of(kind, names);
    }

    Duty plus(int tries) {
        return new Duty(kind, names, needed, done + tries, obstacle, detail, field, refused);
    }

    /** A spare try adds nothing, or it would pay for what another shard, or another tool of a probe, has left undone. */
    Duty tried(Shard shard) {
        return obstacle == Obstacle.TIME && open(shard) ? plus(1) : this;
    }

    Duty closed() {
        return plus(Math.max(0, needed - done));
    }

    Duty blocked(Obstacle by, String why, String argument) {
        return new Duty(kind, names, needed, done, by, why, argument, null);
    }

    /** After this trial, the last of several that came to no verdict. */
    Duty unjudged(Trial trial) {
        return trial.evidence().unauthorized().stream()
                .map(call -> blocked(
                        Obstacle.UNAUTHORIZED,
                        call.subject() + " was refused with HTTP " + call.status()
                                + (Connections.isUsers(call.connection())
                                        ? " for " + trial.evidence().caller(call.connection())
                                        : ""),
                        ""))
                .findFirst()
                .or(() -> trial.unknown().map(this::unjudged))
                .orElseGet(() -> trial.suspicions().stream().anyMatch(found -> found.severity() == Severity.ERROR)
                        ? unjudged("each try raised a suspicion that a control then explained")
                        : refusedIn(trial.evidence()));
    }

    private Duty unjudged(String why) {
        return blocked(Obstacle.UNJUDGED, why, "");
    }

    private Duty refusedIn(Evidence race) {
        for (Call call : race.scenario().burst()) {
            Exchange made = race.ledger().find(call.label()).orElse(null);
            if (made != null && made.failed()) {
                String reply = Text.clip(race.portable(made.describe()), FurthestAttempt.LONGEST_REPLY);
                boolean flagged = made.reply().map(Payload::flaggedAsError).orElse(true);
                String why = made.subject() + (flagged ? " was refused: " : " got a reply unlike its successes: ");
                List<Call> calls = Stream.concat(Step.calls(race.scenario().setUp()).stream(), Stream.of(call))
                        .filter(Call::callsTool)
                        .toList();
                return new Duty(
                        kind,
                        names,
                        needed,
                        done,
                        Obstacle.UNJUDGED,
                        why + Text.clip(reply, 160),
                        "",
                        call.callsTool() ? new FurthestAttempt(calls, reply, "") : null);
            }
        }
        return unjudged("the calls were refused or never overlapped");
    }

    /** Each of several shards owes its share of the tries. */
    public boolean open(Shard shard) {
        return triesLeft(shard) > 0;
    }

    int triesLeft(Shard shard) {
        return Math.max(0, (needed + shard.count() - 1) / shard.count() - done);
    }
}
