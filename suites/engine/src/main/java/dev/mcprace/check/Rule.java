package dev.mcprace.check;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import java.util.Arrays;

/** Every rule. An id never changes once it is released. */
public enum Rule {
    WRONG_CALLER(
            "reply/wrong-caller",
            Basis.MUST,
            "basic#responses",
            "A reply holds the outcome of its own request, not that of a neighbour.",
            "Likely state shared between requests: a table keyed by id alone, or a variable kept across an await."),
    CHANGED_ANSWER(
            "reply/changed-answer",
            Basis.SAFETY,
            "",
            "A read whose answer alone depends only on its arguments gives that answer while calls overlap.",
            "Likely one buffer, page or cursor that all calls work on. Give each call its own, or let them take turns."),
    WRONG_ID(
            "reply/wrong-id",
            Basis.MUST,
            "basic#responses",
            "A reply bears the id of a request that was sent, in the same type and with the same value.",
            "Likely ids converted to strings or numbers, or a shared \"current id\"."),
    DUPLICATE_REPLY(
            "reply/duplicate",
            Basis.MUST,
            "JSON-RPC 2.0, section 5",
            "A request is answered once.",
            "Likely two paths that both complete the request, or a shared \"current id\"."),
    WRONG_STREAM(
            "reply/wrong-stream",
            Basis.MUST,
            "basic/transports",
            "A reply goes to the client that asked, and not onto a GET stream or, in 2026-07-28, another request's stream.",
            "Likely one \"current\" transport or response shared by all clients."),
    OTHER_POST(
            "reply/other-post",
            Basis.SHOULD,
            "basic/transports#sending-messages-to-the-server",
            "Within a session, a reply travels on the POST that carried its request.",
            "Likely replies written to whichever stream was opened last."),
    MALFORMED_RESULT(
            "reply/malformed",
            Basis.MUST,
            "schema",
            "A result has the field that its method requires.",
            "Likely a result built from state that another request changed."),
    OUTPUT_SCHEMA(
            "reply/output-schema",
            Basis.MUST,
            "server/tools#output-schema",
            "A tool's structured result fits its outputSchema.",
            "Likely a result built from state that another request changed."),
    LARGE_ID(
            "reply/large-id",
            Basis.SHOULD,
            "basic#responses",
            "An integer id above 2^53 comes back exactly. Only a warning, since every JavaScript peer rounds or drops it.",
            "Likely ids parsed as doubles."),
    REUSED_ID(
            "reply/reused-id",
            Basis.HARDENING,
            "",
            "When a client uses one id twice, each call gets its own reply or a clean refusal.",
            "The client breaks the spec here, but shipping clients do. Refuse an id that is in flight, or route replies by request and not by id."),
    REUSED_ID_AFTER_DROP(
            "reply/reused-id-after-drop",
            Basis.HARDENING,
            "",
            "When a client hangs up on a call and uses its id again, the new call does not get the old reply.",
            "The client breaks the spec here, but reconnecting clients do. Tie the reply to the request and not to its id."),
    STRAY_OUTPUT(
            "frame/stray-output",
            Basis.MUST,
            "basic/transports#stdio",
            "Only MCP messages travel on the protocol's channel: no banner and no log line.",
            "Write logs to stderr."),
    REPLY_ON_STDERR(
            "frame/reply-on-stderr",
            Basis.MUST,
            "basic/transports#stdio",
            "A reply is written to stdout.",
            "Likely stdout is pointed at stderr while a tool runs. Give the protocol a descriptor of its own at the start."),
    TORN_FRAME(
            "frame/torn",
            Basis.MUST,
            "basic/transports#stdio",
            "Each line or event holds exactly one whole message.",
            "Likely two writers on one stream with no lock around a whole frame."),
    INVALID_MESSAGE(
            "frame/invalid-message",
            Basis.MUST,
            "basic#messages",
            "Each frame is a valid JSON-RPC message in UTF-8.",
            "Likely a message built by hand, or from state that another request changed."),
    LOST_UPDATE(
            "state/lost-update",
            Basis.SAFETY,
            "",
            "A write that was acknowledged is not erased by one that overlapped it.",
            "Likely a read-modify-write with no lock."),
    DUPLICATE(
            "state/duplicate",
            Basis.SAFETY,
            "",
            "Overlapping writes do not both create, or both get, what serially only one can.",
            "Likely a check or a counter, and the write that follows it, not under one lock."),
    TORN_READ(
            "state/torn-read",
            Basis.SAFETY,
            "",
            "A read that overlaps a write sees the state before it or after it.",
            "Likely a reader that takes no lock, or a file that is written in place."),
    STALE_READ(
            "state/stale-read",
            Basis.SAFETY,
            "",
            "Once a write has returned or been announced, the next read sees it.",
            "Likely a debounce, a cache or a write that is not awaited. If the lag is intended, declare it with 'settle' in mcprace.yaml."),
    NOT_LINEARIZABLE(
            "state/not-linearizable",
            Basis.SAFETY,
            "",
            "Some serial order of overlapping calls gives the same replies and the same final state.",
            "Likely a read-modify-write with no lock."),
    MODEL_VIOLATED(
            "state/model",
            Basis.SAFETY,
            "",
            "A long history is linearizable under the model that the tools are mapped onto.",
            "Likely a missing lock, unless the mapping in mcprace.yaml is wrong."),
    REFUSAL_TOOK_EFFECT(
            "state/refusal-took-effect",
            Basis.SHOULD,
            "",
            "A call that is refused under overlap has no effect.",
            "A client that retries will apply it twice. Refuse before changing anything."),
    ERROR_UNDER_OVERLAP(
            "state/error-under-overlap",
            Basis.SHOULD,
            "",
            "A call that succeeds in every serial order does not fail because another overlaps it.",
            "Likely something that the calls share, such as a connection or a temporary file. If it is a clean refusal, match it with 'busy' in mcprace.yaml."),
    ORDER_ONLY(
            "state/order-only",
            Basis.SHOULD,
            "",
            "Lists come in an order that some serial run gives too.",
            "If the order means nothing, say so with 'unordered' in mcprace.yaml."),
    MULTI_FILE_READ(
            "state/multi-file-read",
            Basis.SHOULD,
            "",
            "A read of a store with several files sees all of an overlapping write or none of it.",
            "Likely a reader that takes no lock."),
    ODD_REPLY(
            "state/odd-reply",
            Basis.SHOULD,
            "",
            "A write's reply is one that a serial order gives, and not only its effect.",
            "If that part of the reply may vary, leave it out with 'masks' in mcprace.yaml."),
    TWO_PROCESSES(
            "state/two-processes",
            Basis.SHOULD,
            "",
            "Two processes of the server on one folder do not erase each other's writes.",
            "Two clients, such as editor windows, each start a process. Lock the file, not only the process. To make this an error, set 'shared-folder: true' in mcprace.yaml."),
    UNPARSABLE(
            "artifact/unparsable",
            Basis.SAFETY,
            "",
            "A file that parses after serial runs still parses, and a SQLite database passes its integrity check.",
            "Likely two writers in one file. Take a lock, write to a new file and rename it."),
    DIVERGED(
            "artifact/diverged",
            Basis.SAFETY,
            "",
            "The files are those of the serial order that the replies show: nothing blended, and no index at odds with its files.",
            "Likely a change to the store that is not under one lock from its first read to its last write."),
    LEFTOVER(
            "artifact/leftover",
            Basis.SAFETY,
            "",
            "No file is left that no serial run leaves.",
            "Likely a temporary file on a path that only contention takes."),
    LOG_DIFFERS(
            "artifact/log-differs",
            Basis.SHOULD,
            "",
            "Files that hold every write do not differ from a serial run's in further log lines, in a count of saves or in a backup.",
            "Harmless if it is only bookkeeping. A field can be left out with 'masks' in mcprace.yaml."),
    RESTART_FAILS(
            "artifact/restart-fails",
            Basis.SAFETY,
            "",
            "The server can start again on the files that it left.",
            "Likely a file that overlapping writes broke."),
    VERIFY_FAILS(
            "artifact/verify",
            Basis.SAFETY,
            "",
            "The user's --verify command passes after overlapping calls, as it does after serial ones.",
            "Likely a change that is not under one lock. The output above says what broke."),
    CRASH_LOST_WRITE(
            "crash/lost-write",
            Basis.SHOULD,
            "",
            "After a kill and a restart, the server has every write that it acknowledged.",
            "Likely a file that is written in place, or a reply that is sent before the save. Write a new file, rename it, and then reply."),
    LOST_AT_SHUTDOWN(
            "crash/lost-at-shutdown",
            Basis.SHOULD,
            "",
            "A server that keeps a store has the writes that it acknowledged after an orderly restart.",
            "Likely a store that is saved only by a close that no shutdown calls. Save before the reply, or at the end of input and on SIGTERM."),
    CRASH_TORN_WRITE(
            "crash/torn-write",
            Basis.SHOULD,
            "",
            "After a kill and a restart, the interrupted write is there whole or not at all.",
            "Likely a file that is written in place, or a change in several steps. Write a new file and rename it."),
    CRASH_RESTART_FAILS(
            "crash/restart-fails",
            Basis.SHOULD,
            "",
            "After a kill, the server starts again.",
            "Likely a file that was cut short, or a lock that was left. Write a new file and rename it, and use locks that end with the process."),
    ORPHAN(
            "lifecycle/orphan",
            Basis.SHOULD,
            "basic/lifecycle#shutdown",
            "When its stdin closes, a server ends, and so does all that it started.",
            "One is left behind each time that an editor crashes or restarts. Exit at the end of input, and end any children."),
    STARTED_TWICE(
            "lifecycle/started-twice",
            Basis.SHOULD,
            "",
            "Overlapping first calls leave no more child processes than the same calls do in turn.",
            "Likely a lazy start that checks, awaits and then stores the child. Store the promise of the start before the await."),
    SECOND_INSTANCE(
            "lifecycle/second-instance",
            Basis.SHOULD,
            "",
            "A second process of the server can start on the same state.",
            "Each editor window starts its own. Take locks and ports only for as long as a call needs them."),
    SESSION_LEAK(
            "lifecycle/session-leak",
            Basis.SHOULD,
            "",
            "Memory, descriptors and threads do not grow with each finished session.",
            "Free what a session holds when it ends. Clients often go without a DELETE, so limit how many idle sessions are kept, and for how long."),
    RESENT_CALL(
            "lifecycle/resent-call",
            Basis.SHOULD,
            "",
            "A client does not send a call again by itself when its outcome is unknown. In 2026-07-28 it may.",
            "The server may have carried it out already, so a write can happen twice. Fail the call, and let the caller decide."),
    LOST_REPLY(
            "liveness/lost-reply",
            Basis.MUST,
            "JSON-RPC 2.0, section 5",
            "Every request that was not cancelled is answered.",
            "Likely a deadlock, or a reply that was overwritten or dropped on its way out."),
    HANG(
            "liveness/hang",
            Basis.SAFETY,
            "",
            "The server goes on answering under legal traffic.",
            "Likely a deadlock, or a read loop that has died. Take a thread dump during the replay."),
    EXIT(
            "liveness/exit",
            Basis.SAFETY,
            "",
            "The server stays up under legal traffic.",
            "Likely an unhandled error in a handler or in the transport."),
    STAYS_BROKEN(
            "liveness/stays-broken",
            Basis.SAFETY,
            "",
            "After calls have overlapped, a tool that worked alone works alone again.",
            "Likely something that works once and was used twice, such as a refresh token, or a lock that an error left held."),
    SLOW_CALL(
            "liveness/slow-call",
            Basis.SHOULD,
            "",
            "A tool that is called alone answers within the timeout.",
            "It may be waiting by design. If so, leave it out with --skip-tool."),
    OPEN_AFTER_CANCEL(
            "liveness/open-after-cancel",
            Basis.SHOULD,
            "basic/utilities/cancellation",
            "The POST of a cancelled call ends, with a reply or without.",
            "Each such call holds a connection until the client gives up. Likely a stream that is closed only when a reply is sent on it."),
    DROPPED_CONNECTION(
            "liveness/dropped-connection",
            Basis.SHOULD,
            "",
            "The server does not break the connection of a request that it has not answered.",
            "Likely an unhandled error in a handler, or a listen backlog that is too short."),
    NO_RECOVERY(
            "liveness/no-recovery",
            Basis.SAFETY,
            "",
            "After one client has cancelled, stalled or hung up, a new client can still connect.",
            "Likely state of the whole server that one session's end has torn down."),
    BLOCKED_BY_READER(
            "liveness/blocked-by-reader",
            Basis.SHOULD,
            "",
            "A client that stops reading, or an unread stderr, does not hold up other calls.",
            "Likely a blocking write under a lock or on the only thread."),
    SLOW_PING(
            "liveness/slow-ping",
            Basis.SHOULD,
            "basic/utilities/ping",
            "A ping does not wait for a slow tool.",
            "Likely a blocking tool on the event loop. Clients may take the server for dead."),
    DROPPED_AT_END(
            "liveness/dropped-at-end-of-input",
            Basis.SHOULD,
            "",
            "Requests that were sent before stdin closed are answered.",
            "Some SDKs drop them on purpose. It matters to scripts that pipe requests in."),
    UNTIDY_EXIT(
            "liveness/untidy-exit",
            Basis.SHOULD,
            "",
            "When the client hangs up, the server exits with code 0 or keeps running.",
            "Likely an unhandled broken pipe."),
    PENDING_AT_END(
            "liveness/pending-at-session-end",
            Basis.SHOULD,
            "",
            "When a session is ended, its open requests are answered or closed.",
            "Close the session's open responses when it ends."),
    WRONG_ANSWER(
            "session/wrong-answer",
            Basis.MUST,
            "basic#responses; basic/patterns/mrtr",
            "An answer to sampling, elicitation or roots, and the state of a round, reach the call that asked.",
            "Likely answers matched by arrival and not by id, or the state of a round kept in a shared field."),
    REDEEMED_TWICE(
            "session/redeemed-twice",
            Basis.MUST,
            "basic/patterns/mrtr#server-requirements-basic-workflow",
            "A requestState that works only once does not work for two retries at the same time.",
            "Likely a check that the state is unused, and a wait before it is marked as used. Do both in one step."),
    REQUEST_AS_ANSWER(
            "session/request-as-answer",
            Basis.MUST,
            "basic#requests",
            "A client's request is not taken for the answer to the server's request with the same id.",
            "Classify a message by its members before looking up its id."),
    CANCEL_CROSSED(
            "session/cancel-crossed",
            Basis.MUST,
            "basic/utilities/cancellation",
            "A cancellation affects only the call that it names, in its own session.",
            "Likely cancellations looked up by the id's text, or over all sessions."),
    CANCEL_IGNORED(
            "session/cancel-ignored",
            Basis.SHOULD,
            "basic/utilities/cancellation",
            "A server that honours cancellations honours that of id 0 too.",
            "Likely a test of whether the id is truthy, where it should ask whether there is one."),
    LEAK(
            "session/leak",
            Basis.SAFETY,
            "",
            "One client's progress, logs, questions and tool list do not reach another.",
            "Likely one server object, or one \"current session\", shared by all clients."),
    PROGRESS_STREAM(
            "session/progress-stream",
            Basis.SHOULD,
            "basic/transports#listening-for-messages-from-the-server",
            "Progress travels on the stream of its own request.",
            "Tell the transport which request the notification belongs to."),
    PROGRESS_ORDER(
            "session/progress-order",
            Basis.MUST,
            "basic/utilities/progress",
            "Progress rises with each notification, and stops with the reply.",
            "Likely a counter shared between calls, or notifications that are not awaited."),
    BROADCAST(
            "session/broadcast",
            Basis.MUST,
            "basic/transports#multiple-connections",
            "Each message goes on just one of a client's streams.",
            "Pick one stream for each message."),
    REPLAYED_OTHER_STREAM(
            "session/replayed-other-stream",
            Basis.MUST,
            "basic/transports#resumability-and-redelivery",
            "A resumed stream replays nothing from another stream.",
            "Likely an event store that replays everything after the given id. Filter by stream."),
    EVENT_ID_REUSED(
            "session/event-id-reused",
            Basis.SHOULD,
            "basic/transports#resumability-and-redelivery",
            "Event ids are unique over a session's streams. The specification says MUST; it is a warning because only a client that resumes is harmed.",
            "Put the stream into the event id, or send no ids."),
    SHARED_SESSION_ID(
            "session/shared-id",
            Basis.SHOULD,
            "basic/transports#session-management",
            "Clients that connect at the same moment get different session ids.",
            "Likely ids made from the clock. Use random ones."),
    OUTLIVES_END(
            "session/outlives-end",
            Basis.SHOULD,
            "basic/transports#session-management",
            "A session that was ended with DELETE serves no more requests.",
            "Forget the session, or answer DELETE with 405."),
    UNSUBSCRIBED_UPDATE(
            "session/unsubscribed-update",
            Basis.SHOULD,
            "server/resources#subscriptions",
            "A resource's updates go only to sessions that subscribed to it.",
            "Likely one set of subscriptions for all sessions."),
    SUBSCRIPTION(
            "session/subscription",
            Basis.MUST,
            "basic/patterns/subscriptions",
            "A subscription is acknowledged first, and gets only what it asked for, under its own id.",
            "Likely one filter or one id for all subscriptions."),
    TASK_MIX_UP(
            "session/task-mix-up",
            Basis.MUST,
            "basic/utilities/tasks",
            "Each task has its own id, can be found at once, and ends in its own outcome.",
            "Likely task ids or inputs kept in shared state."),
    TASK_VISIBLE(
            "session/task-visible",
            Basis.SHOULD,
            "basic/utilities/tasks#task-isolation-and-access-control",
            "One session's tasks are not listed to another.",
            "That is right only if both have the same authorization."),
    GO_DATA_RACE(
            "race/go-data-race",
            Basis.SAFETY,
            "",
            "A server built with go build -race reports no data race.",
            "The whole report is in the saved history."),
    GO_CONCURRENT_MAP(
            "race/go-concurrent-map",
            Basis.SAFETY,
            "",
            "The Go runtime does not stop on a concurrent map access.",
            "Guard the map with a mutex."),
    THREAD_SANITIZER(
            "race/thread-sanitizer",
            Basis.SAFETY,
            "",
            "A server built with -fsanitize=thread reports no data race.",
            "The whole report is in the saved history."),
    CONCURRENT_MODIFICATION(
            "race/concurrent-modification",
            Basis.SAFETY,
            "",
            "A JVM server prints no ConcurrentModificationException trace.",
            "Likely a collection that one call iterates while another changes it."),
    FORBIDDEN_OUTCOME(
            "race/forbidden-outcome",
            Basis.SAFETY,
            "",
            "No jcstress test of a JVM transport sees a forbidden outcome.",
            "The finding names the test, whose source says what the two threads did."),
    LATE_REFUSAL(
            "race/late-refusal",
            Basis.SHOULD,
            "",
            "A JVM transport does not give up on a send after retrying it for 100 ms.",
            "A pause of the other sender, as in a garbage collection, is enough. Queue the message or wait for a lock."),
    AFTER_BREACH(
            "liveness/after-breach",
            Basis.HARDENING,
            "",
            "A peer that breaks the protocol gets an answer or a refusal, and causes no hang, crash or wrong result.",
            "Refuse or ignore the offending message."),
    REQUEST_AS_REPLY(
            "reply/request-as-reply",
            Basis.MUST,
            "basic#requests",
            "A client does not take a server's request for the reply to its own call with the same id.",
            "Classify a message by its members before looking up its id."),
    ALTERED_REPLY(
            "reply/altered",
            Basis.MUST,
            "basic#responses",
            "A client hands its caller the result that the server sent, however the bytes were cut.",
            "Likely bytes decoded chunk by chunk, or a buffer shared between replies."),
    UNKNOWN_METHOD(
            "reply/unknown-method",
            Basis.MUST,
            "JSON-RPC 2.0, section 5.1",
            "A client answers a request that it does not know with an error.",
            "Answer -32601. The server waits for ever otherwise."),
    WRONG_ERROR_CODE(
            "reply/wrong-error-code",
            Basis.SHOULD,
            "JSON-RPC 2.0, section 5.1",
            "A client's error for an unknown method has the code -32601. It is a warning because the server is still refused.",
            "Look the method up before validating the request."),
    DUPLICATE_ID(
            "frame/duplicate-id",
            Basis.MUST,
            "basic#requests",
            "A client gives each of its requests an id of its own.",
            "Likely a counter that is read and written with no lock."),
    STALE_TOOL_LIST(
            "state/stale-tool-list",
            Basis.SHOULD,
            "server/tools#list-changed-notification",
            "Once a client has read list_changed, its view of the tools shows the change.",
            "Likely a cache that is not invalidated, or a debounce that snapshots do not wait for."),
    FAILED_CALL(
            "liveness/failed-call",
            Basis.SAFETY,
            "",
            "A client does not fail a call that the server would have answered.",
            "Likely a send that gives up when another thread is sending."),
    REPEATED_CALL(
            "gateway/repeated-call",
            Basis.SAFETY,
            "",
            "A gateway passes each call on once.",
            "Likely a retry, or a request that is written to every connection to the backend."),
    LOST_CANCELLATION(
            "gateway/lost-cancellation",
            Basis.SHOULD,
            "basic/utilities/cancellation",
            "A gateway passes a cancellation on to the backend that is at work on the call.",
            "Send notifications/cancelled to the backend, with the id that the call has there."),
    BROKEN_INVARIANT(
            "invariant/broken",
            Basis.SAFETY,
            "",
            "Each of your invariants holds after overlapping writes.",
            "Likely a check and the write that follows it, not under one lock."),
    LOST_BETWEEN_WORKERS(
            "session/lost-between-workers",
            Basis.SAFETY,
            "",
            "A session is known to every worker behind its URL.",
            "Each worker keeps its own sessions. Run the server stateless or with one worker, or route by Mcp-Session-Id."),
    CROSSED_REPLY(
            "identity/crossed-reply",
            Basis.SAFETY,
            "",
            "A user's reply holds nothing that is another user's alone.",
            "Likely the current user kept in a shared variable, client, cache or socket. Pass it along with each request."),
    CROSSED_WRITE(
            "identity/crossed-write",
            Basis.SAFETY,
            "",
            "What a user writes goes into that user's own data.",
            "Likely the current user kept in a shared variable or client across an await. Pass it along with each request."),
    CROSSED_MESSAGE(
            "identity/crossed-message",
            Basis.SAFETY,
            "",
            "A notification, a request or a resumed stream reaches only the user whom it is about.",
            "Likely one current stream, or one event store, for all users. Key it by user."),
    BORROWED_SESSION(
            "identity/borrowed-session",
            Basis.MUST,
            "security_best_practices#session-hijacking",
            "A session id is no login: each request is served as the user whose token it carries.",
            "Check the token on every request, and that it is of the session's user."),
    FOREIGN_TASK(
            "identity/foreign-task",
            Basis.MUST,
            "basic/utilities/tasks#security-considerations",
            "A task is listed, read and cancelled only by the user who started it.",
            "Store each task's user, and check it on every tasks request."),
    FOREIGN_RECORD(
            "identity/foreign-record",
            Basis.SHOULD,
            "",
            "A record that is listed only to its user cannot be read, overwritten or deleted by another who names it.",
            "Check the record's owner against the caller. If its id is meant to give access, turn this rule off."),
    FOREIGN_STATE(
            "identity/foreign-state",
            Basis.SHOULD,
            "basic/patterns/mrtr#server-requirements-basic-workflow",
            "One user's requestState does not let another user finish that call.",
            "Bind the state to its user and its request, and check both on the retry."),
    PUBLIC_RESULT(
            "identity/public-result",
            Basis.SHOULD,
            "server/utilities/caching",
            "A result whose cacheScope is public is the same for all users.",
            "Mark it private, or a shared cache will serve it to others."),
    SHARED_SETTING(
            "identity/shared-setting",
            Basis.SAFETY,
            "",
            "What one session selects, such as a project, does not change what another session's calls act on.",
            "Likely a setting in a global variable. Keep it in the session, or take it as an argument."),
    DOUBLE_REFRESH(
            "identity/double-refresh",
            Basis.SAFETY,
            "",
            "Calls that meet an expired token together share one refresh.",
            "Keep the refresh that is under way, and let the other calls wait for it."),
    BLOCKED_DISPATCH(
            "liveness/blocked-dispatch",
            Basis.SAFETY,
            "",
            "A client goes on handing replies to callers while the server is not reading.",
            "Likely a write from the read loop, or a lock that both need. With a server that is itself blocked on a write, that is a deadlock."),
    DEADLINE_MISSED(
            "liveness/deadline-missed",
            Basis.SAFETY,
            "",
            "A call's deadline holds while the server is not reading.",
            "Likely a write, or a wait for the write lock, that the deadline does not cover."),
    CLOSE_HANGS(
            "liveness/close-hangs",
            Basis.SHOULD,
            "basic/lifecycle#shutdown",
            "Closing a client returns while the server is not reading.",
            "Do not wait for blocked writes; end the server's process."),
    THREAD_PILE_UP(
            "liveness/thread-pile-up",
            Basis.SAFETY,
            "",
            "A flood of requests from a server that is not reading does not add threads without bound.",
            "Answer through one bounded queue, and drop what does not fit."),
    MEMORY_PILE_UP(
            "liveness/memory-pile-up",
            Basis.SHOULD,
            "",
            "A flood of requests from a server that is not reading does not add memory without bound.",
            "Answer through one bounded queue, and drop what does not fit."),
    UNREAD_STDERR(
            "liveness/unread-stderr",
            Basis.SAFETY,
            "",
            "A client does not let a server's stderr fill up, which would block the server.",
            "Read it, inherit it or discard it."),
    UNNOTICED_END(
            "liveness/unnoticed-end",
            Basis.SHOULD,
            "",
            "When the server exits, or ends a call's stream with nothing to resume from, the caller is told without waiting out its timeout.",
            "Fail the pending calls when their channel ends."),
    SLOW_CALLBACK(
            "liveness/slow-callback",
            Basis.SHOULD,
            "",
            "A reply does not wait for a client's sampling callback.",
            "Run callbacks outside the read loop."),
    LOST_PROGRESS(
            "session/lost-progress",
            Basis.SHOULD,
            "basic/utilities/progress",
            "Progress that arrives before a reply reaches the caller.",
            "Likely notifications that are handled later than replies, when the handler has gone.");

    private final String id;
    private final Basis basis;
    private final String clause;
    private final String statement;
    private final String advice;

    Rule(String id, Basis basis, String clause, String statement, String advice) {
        this.id = id;
        this.basis = basis;
        this.clause = clause;
        this.statement = statement;
        this.advice = advice;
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
        return basis;
    }

    public Severity severity() {
        return basis.severity();
    }

    /** Where the specification says so; empty if it does not. */
    public String clause() {
        return clause;
    }

    public String statement() {
        return statement;
    }

    public String advice() {
        return advice;
    }
}
