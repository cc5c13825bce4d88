package dev.mcprace.learn;

import dev.mcprace.catalog.Tool;
import dev.mcprace.model.CallTemplate;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One way to guess calls. It calls nothing itself, and its guesses are drawn one by one, as the search gets to them.
 *
 * @param cost its rank: roughly the logarithm of the guesses that it needs for a success
 * @param guesses in groups of alternatives, of which one success is enough
 */
record Proposer(int cost, Use use, Renewal renewal, Function<Lead, Stream<List<CallTemplate>>> guesses) {
    /** What it is for. */
    enum Use {
        /** Each lead of a tool that has no accepted call. */
        REFUSED,
        /** The same, for its first lead alone. */
        REFUSED_FROM_START,
        /** The same, and each refused variant of a tool that works. */
        MENDING,
        /** Each lead of a write that is accepted, and changes no file where others do. */
        IDLE,
        /** Each lead that is refused or idle. */
        REFUSED_OR_IDLE,
        /** Further calls of a tool that works. */
        VARIANT
    }

    /** When it has more to say. */
    enum Renewal {
        NEVER,
        /** When more calls have been accepted. */
        WITH_NEWS,
        /** Then even its old guesses are worth another try, since the state has changed. */
        REPEATING
    }

    static Proposer of(int cost, Use use, Renewal renewal, Function<Lead, Stream<CallTemplate>> guesses) {
        return new Proposer(cost, use, renewal, lead -> guesses.apply(lead).map(List::of));
    }

    /** A value that a refusal lists may name a record of the user's, so some guesses suit only state of our own. */
    Proposer onlyIf(BooleanSupplier allowed) {
        return new Proposer(cost, use, renewal, lead -> allowed.getAsBoolean() ? guesses.apply(lead) : Stream.empty());
    }

    /** One success is enough, since all of its guesses mend the same call. */
    Proposer forVariants() {
        return new Proposer(
                cost,
                Use.VARIANT,
                renewal,
                lead -> Stream.of(guesses.apply(lead).flatMap(List::stream).toList()));
    }

    /** One that mends a lead by what its refusal says. */
    static Proposer mending(int cost, BiFunction<Tool, Refusal, Stream<CallTemplate>> guesses) {
        return of(
                cost,
                Use.MENDING,
                Renewal.NEVER,
                lead -> Stream.ofNullable(lead.refusal()).flatMap(refusal -> guesses.apply(lead.tool(), refusal)));
    }
}
