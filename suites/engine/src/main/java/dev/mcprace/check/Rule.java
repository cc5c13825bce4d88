package dev.mcprace.check;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Resources;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import java.util.Arrays;
import java.util.Locale;

/** The names of the rules. What each says, and how it is confirmed, is in rules.json. An id never changes once it is released. */
public enum Rule {
    WRONG_CALLER("reply/wrong-caller"),
    CHANGED_ANSWER("reply/changed-answer"),
    WRONG_ID("reply/wrong-id"),
    DUPLICATE_REPLY("reply/duplicate"),
    WRONG_STREAM("reply/wrong-stream"),
    OTHER_POST("reply/other-post"),
    MALFORMED_RESULT("reply/malformed"),
    OUTPUT_SCHEMA("reply/output-schema"),
    LARGE_ID("reply/large-id"),
    REUSED_ID("reply/reused-id"),
    REUSED_ID_AFTER_DROP("reply/reused-id-after-drop"),
    STRAY_OUTPUT("frame/stray-output"),
    REPLY_ON_STDERR("frame/reply-on-stderr"),
    TORN_FRAME("frame/torn"),
    INVALID_MESSAGE("frame/invalid-message"),
    LOST_UPDATE("state/lost-update"),
    DUPLICATE("state/duplicate"),
    TORN_READ("state/torn-read"),
    STALE_READ("state/stale-read"),
    NOT_LINEARIZABLE("state/not-linearizable"),
    MODEL_VIOLATED("state/model"),
    REFUSAL_TOOK_EFFECT("state/refusal-took-effect"),
    ERROR_UNDER_OVERLAP("state/error-under-overlap"),
    ORDER_ONLY("state/order-only"),
    MULTI_FILE_READ("state/multi-file-read"),
    ODD_REPLY("state/odd-reply"),
    TWO_PROCESSES("state/two-processes"),
    UNPARSABLE("artifact/unparsable"),
    DIVERGED("artifact/diverged"),
    LEFTOVER("artifact/leftover"),
    LOG_DIFFERS("artifact/log-differs"),
    RESTART_FAILS("artifact/restart-fails"),
    VERIFY_FAILS("artifact/verify"),
    CRASH_LOST_WRITE("crash/lost-write"),
    LOST_AT_SHUTDOWN("crash/lost-at-shutdown"),
    CRASH_TORN_WRITE("crash/torn-write"),
    CRASH_RESTART_FAILS("crash/restart-fails"),
    ORPHAN("lifecycle/orphan"),
    STARTED_TWICE("lifecycle/started-twice"),
    SECOND_INSTANCE("lifecycle/second-instance"),
    SESSION_LEAK("lifecycle/session-leak"),
    RESENT_CALL("lifecycle/resent-call"),
    LOST_REPLY("liveness/lost-reply"),
    HANG("liveness/hang"),
    EXIT("liveness/exit"),
    STAYS_BROKEN("liveness/stays-broken"),
    SLOW_CALL("liveness/slow-call"),
    OPEN_AFTER_CANCEL("liveness/open-after-cancel"),
    DROPPED_CONNECTION("liveness/dropped-connection"),
    NO_RECOVERY("liveness/no-recovery"),
    BLOCKED_BY_READER("liveness/blocked-by-reader"),
    SLOW_PING("liveness/slow-ping"),
    DROPPED_AT_END("liveness/dropped-at-end-of-input"),
    UNTIDY_EXIT("liveness/untidy-exit"),
    PENDING_AT_END("liveness/pending-at-session-end"),
    WRONG_ANSWER("session/wrong-answer"),
    REDEEMED_TWICE("session/redeemed-twice"),
    REQUEST_AS_ANSWER("session/request-as-answer"),
    CANCEL_CROSSED("session/cancel-crossed"),
    CANCEL_IGNORED("session/cancel-ignored"),
    LEAK("session/leak"),
    PROGRESS_STREAM("session/progress-stream"),
    PROGRESS_ORDER("session/progress-order"),
    BROADCAST("session/broadcast"),
    REPLAYED_OTHER_STREAM("session/replayed-other-stream"),
    EVENT_ID_REUSED("session/event-id-reused"),
    SHARED_SESSION_ID("session/shared-id"),
    OUTLIVES_END("session/outlives-end"),
    UNSUBSCRIBED_UPDATE("session/unsubscribed-update"),
    SUBSCRIPTION("session/subscription"),
    TASK_MIX_UP("session/task-mix-up"),
    TASK_VISIBLE("session/task-visible"),
    GO_DATA_RACE("race/go-data-race"),
    GO_CONCURRENT_MAP("race/go-concurrent-map"),
    THREAD_SANITIZER("race/thread-sanitizer"),
    CONCURRENT_MODIFICATION("race/concurrent-modification"),
    FORBIDDEN_OUTCOME("race/forbidden-outcome"),
    LATE_REFUSAL("race/late-refusal"),
    AFTER_BREACH("liveness/after-breach"),
    REQUEST_AS_REPLY("reply/request-as-reply"),
    ALTERED_REPLY("reply/altered"),
    UNKNOWN_METHOD("reply/unknown-method"),
    WRONG_ERROR_CODE("reply/wrong-error-code"),
    DUPLICATE_ID("frame/duplicate-id"),
    STALE_TOOL_LIST("state/stale-tool-list"),
    FAILED_CALL("liveness/failed-call"),
    REPEATED_CALL("gateway/repeated-call"),
    LOST_CANCELLATION("gateway/lost-cancellation"),
    BROKEN_INVARIANT("invariant/broken"),
    LOST_BETWEEN_WORKERS("session/lost-between-workers"),
    CROSSED_REPLY("identity/crossed-reply"),
    CROSSED_WRITE("identity/crossed-write"),
    CROSSED_MESSAGE("identity/crossed-message"),
    BORROWED_SESSION("identity/borrowed-session"),
    FOREIGN_TASK("identity/foreign-task"),
    FOREIGN_RECORD("identity/foreign-record"),
    FOREIGN_STATE("identity/foreign-state"),
    PUBLIC_RESULT("identity/public-result"),
    SHARED_SETTING("identity/shared-setting"),
    DOUBLE_REFRESH("identity/double-refresh"),
    BLOCKED_DISPATCH("liveness/blocked-dispatch"),
    DEADLINE_MISSED("liveness/deadline-missed"),
    CLOSE_HANGS("liveness/close-hangs"),
    THREAD_PILE_UP("liveness/thread-pile-up"),
    MEMORY_PILE_UP("liveness/memory-pile-up"),
    UNREAD_STDERR("liveness/unread-stderr"),
    UNNOTICED_END("liveness/unnoticed-end"),
    SLOW_CALLBACK("liveness/slow-callback"),
    LOST_PROGRESS("session/lost-progress");

    /** Where a rule is judged or confirmed otherwise than its kind of proof would be. */
    public enum Trait {
        /** A reply has gone astray, so the silence that its caller meets is no second fault. */
        EXPLAINS_SILENCE,
        /** It goes by when a request was sent, and so says nothing of one that was sent again. */
        GOES_BY_SENDING,
        /** It is a fault whether or not our calls overlap, so it is not tried one call at a time. */
        NO_CONTROL,
        /** Its scenario repeats calls to have a sample, and a smaller one would show the fault by luck. */
        NOT_SHRUNK,
        /** It must also show on a new process, with long settling times. */
        NEEDS_COLD_START,
        /** It need not, though serial runs are its proof. */
        SHORTCUTS_SUFFICE
    }

    private static final JsonNode TABLE = Json.parse(Resources.text(Rule.class, "rules.json"));

    private final String id;

    Rule(String id) {
        this.id = id;
    }

    @JsonCreator
    public static Rule byId(String id) {
        return Arrays.stream(values())
                .filter(rule -> rule.id.equals(id))
                .findFirst()
                .orElseThrow(() -> new SetupException("there is no rule '" + id + "'."
                        + Text.suggestion(
                                id, Arrays.stream(values()).map(Rule::id).toList())));
    }

    @JsonValue
    public String id() {
        return id;
    }

    public String family() {
        return id.substring(0, id.indexOf('/'));
    }

    public Basis basis() {
        return Basis.valueOf(text("basis").toUpperCase(Locale.ROOT));
    }

    public Severity severity() {
        return basis().severity();
    }

    /** Where the specification says so; empty if it does not. */
    public String clause() {
        return text("clause");
    }

    public String statement() {
        return text("statement");
    }

    public String advice() {
        return text("advice");
    }

    public boolean is(Trait trait) {
        return TABLE.path(id).path("traits").valueStream().anyMatch(name -> Trait.valueOf(name.asText()) == trait);
    }

    private String text(String field) {
        return TABLE.path(id).path(field).asText();
    }
}
