package dev.mcprace.check;

import dev.mcprace.base.Text;
import dev.mcprace.history.Action;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.History;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Connections;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Payload;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What is one user's alone, when calls come one at a time, never reaches another. */
final class IdentityCheck implements Check.OfFrames {

    @Override
    public Stream<Suspicion> inspect(Evidence evidence) {
        Scenario scenario = evidence.scenario();
        if (scenario.oracle() != Oracle.IDENTITIES) {
            return Stream.empty();
        }
        SoloViews views = new SoloViews(evidence);
        return scenario.burst().stream()
                .flatMap(planned -> evidence.exchanges(List.of(planned.label())).stream()
                        .filter(call -> Connections.isUsers(call.connection()))
                        .flatMap(call -> inspect(planned, call, views, evidence)))
                .sorted(Comparator.comparing(Suspicion::severity).reversed())
                .limit(1);
    }

    private static Stream<Suspicion> inspect(Call planned, Exchange call, SoloViews views, Evidence evidence) {
        History history = evidence.history();
        if (history.did(Action.OTHERS_RECORD)) {
            return ForeignHandles.record(planned, call, evidence).stream();
        }
        if (history.did(Action.HOLD_ANSWERS)) {
            return ForeignHandles.state(call, evidence).filter(found -> history.did(Action.OTHERS_STATE)).stream();
        }
        if (planned.solo().writes()) {
            return CrossedWrites.of(planned, call, evidence).stream();
        }
        if (history.did(Action.OTHERS_TOKEN) || history.did(Action.NO_TOKEN)) {
            return views.others(call.connection())
                    .flatMap(other -> borrowedSession(call, other, views, evidence).stream());
        }
        return Stream.concat(
                        Stream.of(ForeignHandles.task(call, evidence)),
                        views.others(call.connection())
                                .flatMap(other -> Stream.of(
                                        crossedReply(call, other, views, evidence),
                                        resumedStream(call, other, views, evidence),
                                        publicResult(call, other, views, evidence))))
                .flatMap(Optional::stream);
    }

    private static Set<String> replyWords(Exchange call) {
        return call.reply().map(reply -> SoloViews.words(reply.body())).orElse(Set.of());
    }

    private static List<String> among(Set<String> wanted, Set<String> shown) {
        return wanted.stream().filter(shown::contains).toList();
    }

    private static List<String> onlyTo(String owner, List<String> words) {
        return List.of(
                "One call at a time, only " + owner + " is told '" + Text.clip(String.join("', '", words), 80) + "'.");
    }

    private static Optional<Suspicion> crossedReply(Exchange call, int owner, SoloViews views, Evidence evidence) {
        Set<String> shown = replyWords(call);
        List<String> foreign = among(views.own(owner, call.connection(), call), shown);
        // A list of who is at work rightly names another user, beside the caller's own data.
        boolean swapped = !shown.containsAll(views.own(call.connection(), owner, call))
                || views.known(owner).containsAll(shown)
                || !Markers.in(String.join(" ", foreign)).isEmpty();
        /* A refusal that only overlap brings has words of its own, and may share one with any text. */
        boolean newText = Markers.in(String.join(" ", foreign)).isEmpty()
                && 2 * foreign.size()
                        < views.own(owner, call.connection(), call).size()
                && foreign.size()
                        < shown.stream()
                                .filter(word -> !word.matches("\\d+")
                                        && !views.known(owner).contains(word)
                                        && !views.known(call.connection()).contains(word))
                                .count();
        if (foreign.isEmpty() || newText || (!swapped && foreign.stream().allMatch(word -> word.matches("\\d+")))) {
            return Optional.empty();
        }
        Suspicion crossed = Suspicion.of(
                        Rule.CROSSED_REPLY,
                        Proof.SOLO_CALLS,
                        evidence.caller(call.connection()) + " called " + call.subject() + ", and got data of "
                                + evidence.caller(owner) + ".",
                        Stream.of(
                                        Stream.of(call),
                                        evidence.neighbours(call)
                                                .filter(other -> other.connection() == owner)
                                                .limit(1),
                                        views.samples(call.connection(), call).stream()
                                                .limit(1))
                                .flatMap(some -> some)
                                .toList())
                .explained(onlyTo(evidence.caller(owner), foreign));
        return Optional.of(
                swapped
                        ? crossed
                        : crossed.lowered(
                                Basis.SHOULD,
                                "The caller's own data is there too, so this may be meant to show who else is at work."));
    }

    private static Optional<Suspicion> borrowedSession(Exchange call, int other, SoloViews views, Evidence evidence) {
        String owner = evidence.caller(call.connection());
        List<String> shown =
                among(views.own(call.connection(), other, call), views.known(Connections.secondOf(call.connection())));
        if (shown.isEmpty()
                || !replyWords(call).containsAll(shown)
                || call.reply().filter(Payload::flaggedAsError).isPresent()) {
            return Optional.empty();
        }
        boolean anonymous = evidence.history().did(Action.NO_TOKEN);
        Suspicion borrowed = Suspicion.of(
                        Rule.BORROWED_SESSION,
                        Proof.SOLO_CALLS,
                        "The session id of " + owner + ", with "
                                + (anonymous ? "no credentials" : "those of " + evidence.caller(other))
                                + ", got the data of " + owner + " from " + call.subject() + ".",
                        call)
                .explained(onlyTo(owner, shown));
        List<String> newSessions = evidence.history()
                .all(Event.Status.class)
                .filter(status -> !Connections.isUsers(status.connection()))
                .flatMap(status -> Stream.ofNullable(status.session()))
                .distinct()
                .toList();
        return Optional.of(
                anonymous
                        ? borrowed
                        : GuessableIds.weigh(borrowed, newSessions, "It takes a valid login and a stolen session id."));
    }

    private static Optional<Suspicion> resumedStream(Exchange call, int other, SoloViews views, Evidence evidence) {
        Set<String> own = views.own(call.connection(), other, call);
        return evidence.history()
                .all(Event.Received.class)
                .filter(received -> evidence.history().did(Action.RESUME_OTHERS)
                        && received.connection() == other
                        && evidence.ledger().wasResumed(other, received.stream()))
                .flatMap(received -> received.frame().messages().stream())
                .map(message -> among(own, SoloViews.words(message.body())))
                .filter(shown -> !shown.isEmpty())
                .findFirst()
                .map(shown -> Suspicion.of(
                                Rule.CROSSED_MESSAGE,
                                Proof.SOLO_CALLS,
                                evidence.caller(other) + " sent an event id of " + evidence.caller(call.connection())
                                        + " as Last-Event-ID, and got that user's reply.",
                                call)
                        .explained(onlyTo(evidence.caller(call.connection()), shown)));
    }

    private static Optional<Suspicion> publicResult(Exchange call, int other, SoloViews views, Evidence evidence) {
        List<String> own = among(views.own(call.connection(), other, call), replyWords(call));
        return Optional.of(Suspicion.of(
                                Rule.PUBLIC_RESULT,
                                Proof.SERIAL_RUNS,
                                "The result of " + call.subject() + " is marked public, and differs by user.",
                                call)
                        .explained(onlyTo(evidence.caller(call.connection()), own)))
                .filter(found -> !own.isEmpty()
                        && call.result().path("cacheScope").asText().equals("public")
                        && views.samples(other, call).get(0).markers().equals(call.markers()));
    }
}
