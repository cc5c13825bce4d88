package dev.mcprace.run;

import static java.util.Objects.requireNonNull;

import dev.mcprace.history.Action;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Labels;
import dev.mcprace.scenario.Step;
import dev.mcprace.world.Outgoing;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Retries of {@code input_required} rounds that a server should refuse: with another user's state, and with one state twice. */
record MisusedRounds(LiveHistory live, Waiter waiter) {
    /** False if the manner is none of these, or if there are no two states to use. */
    boolean perform(Step.Manner manner, List<Responder.Ask> asks) {
        List<Responder.Ask> rounds = asks.stream()
                .filter(ask -> ask.interim() != null && ask.interim().result().has("requestState"))
                .sorted(Comparator.comparing(ask -> ask.connection().number))
                .toList();
        if (rounds.size() != 2 || asks.size() != 2) {
            return false;
        }
        switch (manner) {
            case WITH_OTHERS_STATE -> borrow(rounds.get(1), interim(rounds.get(0)));
            case TWICE -> redeemTwice(rounds.get(0), rounds.get(1));
            default -> {
                return false;
            }
        }
        return true;
    }

    private static Exchange interim(Responder.Ask ask) {
        return requireNonNull(ask.interim());
    }

    private void borrow(Responder.Ask ask, Exchange others) {
        live.record(at -> new Event.Acted(at, ask.connection().number, Action.OTHERS_STATE));
        ask.connection().send(live.responder().retry(ask, others, interim(ask).call()));
    }

    private void redeemTwice(Responder.Ask alone, Responder.Ask raced) {
        live.record(at -> new Event.Acted(at, raced.connection().number, Action.RETRY_TWICE));
        for (Outgoing retry : twoRetries(alone)) {
            alone.connection().send(retry);
            waiter.await(exchange -> true);
        }
        raced.connection().link.send(twoRetries(raced));
    }

    private List<Outgoing> twoRetries(Responder.Ask ask) {
        Exchange interim = interim(ask);
        return Stream.of(interim.call(), Labels.copy(interim.call()))
                .map(label -> live.responder().retry(ask, interim, label))
                .toList();
    }
}
