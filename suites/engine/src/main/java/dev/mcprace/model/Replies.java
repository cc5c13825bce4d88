package dev.mcprace.model;

import java.util.List;
import java.util.stream.Stream;

/**
 * The kinds of reply that one tool gave when it was called alone.
 *
 * @param writes whether it may write, and so whether the details of a reply count
 * @param refusals those that its arguments or the state bring about again and again, with no effect
 * @param others those that are known to need no overlap, and nothing more, such as a limiter's
 */
public record Replies(boolean writes, List<ReplyKind> successes, List<ReplyKind> refusals, List<ReplyKind> others) {
    private static final int MOST_KINDS = 12;
    private static final int MOST_SHARED_KINDS = 8;

    public static Replies none(boolean writes) {
        return new Replies(writes, List.of(), List.of(), List.of());
    }

    public Replies withSuccess(ReplyKind kind) {
        return new Replies(writes, with(successes, kind), refusals, others);
    }

    public Replies withRefusal(ReplyKind kind) {
        return covers(successes, kind) ? this : new Replies(writes, successes, with(refusals, kind), others);
    }

    public Replies withOther(ReplyKind kind) {
        return knows(kind) ? this : new Replies(writes, successes, refusals, with(others, kind));
    }

    /** With a failure that another tool gave alone. However many those are, they do not come to stand for any reply. */
    public Replies withSharedFailure(ReplyKind kind) {
        return knows(kind) || others.size() >= MOST_SHARED_KINDS
                ? this
                : new Replies(
                        writes,
                        successes,
                        refusals,
                        Stream.concat(others.stream(), Stream.of(kind)).toList());
    }

    /** For a tool whose replies have no form, such as free text. */
    public Replies freeForm() {
        return new Replies(writes, List.of(ReplyKind.ANY), refusals, others);
    }

    /** With the successes of both. */
    public Replies plus(Replies more) {
        return more.successes.stream().reduce(this, Replies::withSuccess, (one, other) -> one);
    }

    public boolean isFreeForm() {
        return successes.contains(ReplyKind.ANY);
    }

    public boolean knows(ReplyKind kind) {
        return covers(successes, kind) || covers(refusals, kind) || covers(others, kind);
    }

    static boolean covers(List<ReplyKind> known, ReplyKind kind) {
        return known.contains(kind) || known.stream().anyMatch(candidate -> candidate.covers(kind));
    }

    private static List<ReplyKind> with(List<ReplyKind> known, ReplyKind kind) {
        return covers(known, kind)
                ? known
                : Stream.concat(
                                known.stream(),
                                Stream.of(known.size() < MOST_KINDS || kind.flagged() ? kind : ReplyKind.ANY))
                        .toList();
    }
}
