package dev.mcprace.run;

import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Resource;
import dev.mcprace.model.Profiles;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/**
 * Measures what a server keeps of each finished session. A pool or a cache fills up and stops, so only what grows in every
 * round counts, and only beyond what the same calls cost on one session.
 */
record SessionChurn(
        Processes processes,
        Clients clients,
        Waiter waiter,
        Profiles profiles,
        Binder binder,
        Scenario scenario,
        Duration opening) {
    private static final int GUEST = 97;
    private static final int ROUNDS = 5;
    private static final int SESSIONS = 30;
    private static final int TIMES_THE_CONTROL = 4;
    private static final long SETTLING_MILLIS = 60;
    private static final Map<Resource, Double> LEAST_SLOPE =
            Map.of(Resource.MEMORY, 4096.0, Resource.DESCRIPTORS, 0.5, Resource.THREADS, 0.5);

    Event.Checked measure(boolean abandoning, LiveHistory live) {
        processes.spoiled = true;
        String what = abandoning ? Event.Checked.ABANDONED_SESSIONS : Event.Checked.ENDED_SESSIONS;
        if (processes.current().holdings().isEmpty()) {
            return new Event.Checked(live.now(), what, true, Event.Checked.UNMEASURED);
        }
        Map<Resource, Double> slopes = slopes(true, () -> {
            boolean served = open() && call();
            leave(abandoning);
            return served;
        });
        if (!slopes.isEmpty()) {
            Map<Resource, Double> control = open() ? slopes(false, this::call) : Map.of();
            slopes.entrySet()
                    .removeIf(slope -> slope.getValue()
                            < TIMES_THE_CONTROL * control.getOrDefault(slope.getKey(), Double.POSITIVE_INFINITY));
            leave(false);
        }
        processes.current().recorder().discardFrames();
        return new Event.Checked(
                live.now(),
                what,
                slopes.isEmpty() || waiter.over(),
                slopes.entrySet().stream()
                        .map(slope -> describe(slope.getKey(), slope.getValue()))
                        .collect(Collectors.joining(" and ")));
    }

    /** The mean growth for each repetition; if it must be steady, only of what grew in every round. The first round warms up. */
    private Map<Resource, Double> slopes(boolean steady, BooleanSupplier repetition) {
        Map<Resource, Double> slopes = new EnumMap<>(Resource.class);
        LEAST_SLOPE.keySet().forEach(resource -> slopes.put(resource, 0.0));
        Map<Resource, Long> last = Map.of();
        for (int round = 0; round <= ROUNDS && !slopes.isEmpty(); round++) {
            for (int i = 0; i < SESSIONS; i++) {
                if (waiter.over() || !repetition.getAsBoolean()) {
                    return new EnumMap<>(Resource.class);
                }
            }
            processes.current().recorder().clock().sleep(SETTLING_MILLIS);
            Map<Resource, Long> now = processes.current().holdings();
            for (Resource resource : round == 0 ? new Resource[0] : Resource.values()) {
                double slope =
                        (now.getOrDefault(resource, 0L) - last.getOrDefault(resource, now.getOrDefault(resource, 0L)))
                                / (double) SESSIONS;
                slopes.computeIfPresent(
                        resource,
                        (key, sum) ->
                                steady && slope < LEAST_SLOPE.getOrDefault(key, 0.0) ? null : sum + slope / ROUNDS);
            }
            last = now;
        }
        return slopes;
    }

    /** Hundreds of sessions would drown the scenario's own history. */
    private LiveHistory aside() {
        processes.current().beginScenario();
        return new LiveHistory(processes.current().recorder(), profiles);
    }

    /** A server that limits its sessions does not grow. */
    private boolean open() {
        try {
            clients.open(GUEST, processes.current(), scenario, aside(), opening);
            return true;
        } catch (NotOpened e) {
            return false;
        }
    }

    private boolean call() {
        LiveHistory live = aside();
        clients.announce();
        new Sender(clients, live, profiles, binder)
                .send(Step.Send.together(
                        scenario.calls().stream().map(call -> call.on(GUEST)).toList()));
        return live.until(
                () -> live.ledger.pending().stream().noneMatch(Exchange::owed),
                live.clock().in(opening));
    }

    private void leave(boolean abandoning) {
        if (abandoning && clients.byNumber.containsKey(GUEST)) {
            clients.get(GUEST).link.abandon();
        }
        clients.close(GUEST);
    }

    private static String describe(Resource resource, double slope) {
        return resource == Resource.MEMORY
                ? Math.round(slope / 1000) + " kB of memory"
                : String.format(Locale.ROOT, "%.1f %s", slope, resource.name().toLowerCase(Locale.ROOT));
    }
}
