package dev.mcprace.run;

import dev.mcprace.base.Json;
import dev.mcprace.history.Action;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Labels;
import dev.mcprace.history.Transport;
import dev.mcprace.scenario.Connections;
import dev.mcprace.scenario.Step;
import dev.mcprace.world.Deadline;
import dev.mcprace.world.Nemesis;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** The steps of an awkward peer. Whatever it starts, {@link #relent} ends, so a scenario can lose any step and stay fair. */
final class FaultInjector {
    private static final long BLOCKING_MILLIS = 600;
    private static final long SERVING_MILLIS = 1500;
    private static final long ASKING_MILLIS = 500;
    private static final long EXITING_MILLIS = 500;
    private static final long RESTING_MILLIS = 150;
    private static final long REPLAYING_MILLIS = 100;

    private final Processes processes;
    private final Clients clients;
    private final LiveHistory live;
    private final Sender sender;
    private final Set<Integer> stalled = new HashSet<>();
    private final Set<Integer> everStalled = new HashSet<>();
    private final List<Responder.Ask> ignored = new ArrayList<>();
    private final Set<Integer> borrowed = new HashSet<>();
    private boolean stderrStalled;
    private boolean onOneCore;

    FaultInjector(Processes processes, Clients clients, LiveHistory live, Sender sender) {
        this.processes = processes;
        this.clients = clients;
        this.live = live;
        this.sender = sender;
    }

    void act(Action action, int connection) {
        if (action == Action.RESUME && !stalling()) {
            return;
        }
        note(action, connection);
        switch (action) {
            case STALL -> {
                stalled.add(connection);
                everStalled.add(connection);
            }
            case STALL_STDERR -> {
                stderrStalled = true;
                processes.current().nemesis().stallStderr();
            }
            case RESUME -> {
                stalled.forEach(number -> clients.get(number).link.perform(action));
                stalled.clear();
                stderrStalled = false;
                processes.current().nemesis().resumeStderr();
            }
            case ONE_CORE -> {
                onOneCore = true;
                processes.current().nemesis().keepToOneCore(true);
            }
            case HOLD_ANSWERS -> live.responder().hold();
            case EXPIRE_TOKEN -> processes.current().nemesis().expireUpstreamToken(true);
            case ONE_SOCKET -> clients.all().forEach(each -> each.link.perform(action));
            default -> {}
        }

        clients.get(connection).link.perform(action);
    }

    private void note(Action action, int connection) {
        live.record(at -> new Event.Acted(at, connection, action));
    }

    void speakAs(Step.SpeakAs step) {
        note(step.user() == Step.SpeakAs.NOBODY ? Action.NO_TOKEN : Action.OTHERS_TOKEN, step.connection());
        borrowed.add(step.connection());
        clients.get(step.connection()).link.speakAs(step.user());
    }

    void resumeOthers(Step.ResumeOthers step) {
        live.ledger.find(step.call()).stream()
                .flatMap(call ->
                        live.history().all(Event.Received.class).filter(received -> received.stream() == call.stream()))
                .flatMap(received -> Stream.ofNullable(received.eventId()))
                .findFirst()
                .ifPresent(eventId -> {
                    note(Action.RESUME_OTHERS, step.connection());
                    clients.get(step.connection()).link.resumeAfter(eventId);
                    live.pause(REPLAYING_MILLIS);
                });
    }

    /** Once the replies are in, since a request takes its credentials as it goes out, and the cores matter until it is answered. */
    void restore() {
        if (onOneCore) {
            onOneCore = false;
            processes.current().nemesis().keepToOneCore(false);
        }
        borrowed.forEach(connection -> clients.get(connection).link.speakAs(Connections.userOf(connection)));
        borrowed.clear();
        processes.current().nemesis().expireUpstreamToken(false);
    }

    boolean stalling() {
        return stderrStalled || !stalled.isEmpty();
    }

    void awaitBlocked() {
        if (live.until(
                () -> stalled.stream()
                        .allMatch(number -> clients.get(number).link.backedUp()),
                live.clock().in(BLOCKING_MILLIS))) {
            noteBackPressure();
        }
    }

    void noteBackPressure() {
        everStalled.removeIf(number -> {
            boolean backedUp = clients.byNumber.containsKey(number)
                    && (stalled.contains(number) || clients.access.transport() != Transport.STDIO)
                    && clients.get(number).link.backedUp();
            if (backedUp) {
                note(Action.BLOCKED, number);
            }
            return backedUp;
        });
    }

    /** While we do not read, no reply is overdue; but those who do read should still be served. */
    void awaitOthers(ToLongFunction<String> soloMillis) {
        live.advance(0);
        List<Exchange> others = live.ledger.exchanges().stream()
                .filter(exchange -> exchange.owed() && !stalled.contains(exchange.connection()))
                .toList();
        long allowed = SERVING_MILLIS
                + 3
                        * live.ledger.exchanges().stream()
                                .filter(Exchange::owed)
                                .mapToLong(exchange -> soloMillis.applyAsLong(exchange.call()))
                                .sum();
        if (!live.until(
                        () -> others.stream().noneMatch(Exchange::owed),
                        live.clock().in(allowed))
                && !live.exited()) {
            live.record(at -> new Event.Checked(
                    at,
                    Event.Checked.SERVED_WHILE_STALLED,
                    false,
                    stderrStalled ? "its stderr" : "another client's stream"));
        }
    }

    void freeze(long millis) {
        Nemesis nemesis = processes.current().nemesis();
        try {
            nemesis.freeze();
            note(Action.FREEZE, 0);
            live.pause(millis);
        } finally {
            nemesis.thaw();
        }
        note(Action.THAW, 0);
    }

    void answer(Step.Answer answer, Waiter waiter) {
        Responder responder = live.responder();
        live.until(
                () -> live.ledger.exchanges().stream().filter(Exchange::owed).count()
                        <= responder.held().stream()
                                .filter(ask -> ask.interim() == null)
                                .count(),
                live.clock().in(ASKING_MILLIS + answer.afterMillis()));
        live.pause(answer.afterMillis());
        if (answer.manner() == Step.Manner.AFTER_SAME_ID) {
            List.copyOf(responder.held()).forEach(this::askWithSameId);
        }
        List<Responder.Ask> asks = new ArrayList<>(responder.release());
        if (new MisusedRounds(live, waiter).perform(answer.manner(), asks)) {
            return;
        }
        Collections.reverse(asks);
        for (int i = 0; i < asks.size(); i++) {
            if (i == 0 && answer.manner() == Step.Manner.ONE_NEVER) {
                ignored.add(asks.get(i));
            } else {
                responder.answer(asks.get(i), i % 2 == 1 || answer.manner() != Step.Manner.SOME_ERRORS);
            }
        }
        if (!ignored.isEmpty()) {
            giveUpOnWhatStillWaits(answer.afterMillis());
        }
    }

    /** Each side has its own ids, so this is legal as long as we have not used that one. */
    private void askWithSameId(Responder.Ask ask) {
        Connection connection = ask.connection();
        if (ask.interim() != null || !connection.mayChoose(ask.message().id())) {
            return;
        }
        connection.send(
                connection.request(ask.message().id(), "tools/list", Json.object()),
                Labels.sameId(connection.number, ask.message().id()));
        live.until(
                () -> live.ledger
                        .find(Labels.sameId(connection.number, ask.message().id()))
                        .filter(Exchange::owed)
                        .isEmpty(),
                live.clock().in(200));
    }

    /** A call whose question is never answered may wait for ever, and so may all behind it; a real client cancels them. */
    private void giveUpOnWhatStillWaits(long millis) {
        live.pause(millis);
        live.ledger.exchanges().stream()
                .filter(exchange -> exchange.owed() && !Labels.isOurs(exchange.call()))
                .toList()
                .forEach(exchange ->
                        sender.cancel(new Step.Cancel(exchange.connection(), exchange.call(), null), false));
    }

    /** Reads and answers again. */
    void relent() {
        act(Action.RESUME, 0);
        Responder responder = live.responder();
        responder.release().forEach(ask -> responder.answer(ask, true));
        // A server that runs one call at a time is still inside that one.
        ignored.forEach(ask -> responder.answer(ask, false));
        ignored.clear();
    }

    /** After we have hung up on a stdio server, its exit code is part of the outcome. */
    void awaitExit() {
        if (clients.access.transport() == Transport.STDIO && live.ledger.connectionsHungUp()) {
            Deadline enough = live.clock().in(EXITING_MILLIS);
            // A process that is on its way out is at work. One that is not means to stay.
            for (OptionalLong before = OptionalLong.empty(); !enough.passed(); ) {
                OptionalLong used = processes.current().cpuMillis();
                if ((used.isPresent() && used.equals(before))
                        || live.until(live::exited, enough.within(RESTING_MILLIS))) {
                    return;
                }
                before = used;
            }
        }
    }
}
