package dev.mcprace.run;

import dev.mcprace.artifact.Samples;
import dev.mcprace.base.Text;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Labels;
import dev.mcprace.model.Profiles;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Slices;
import dev.mcprace.scenario.Step;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;

/**
 * After a call has failed in a way that was never seen alone, makes it again alone, with new markers and whatever it
 * needs. The history then says whether the server recovered.
 */
record Recovery(
        LiveHistory live,
        Waiter waiter,
        Sender sender,
        Processes processes,
        Profiles profiles,
        Random random,
        long millis) {
    private static final int LAST_TRIES = 4;

    /** False if the server may be broken, and was not waited for. */
    boolean probe(Scenario scenario) {
        // What fails in the set-up has failed before any overlap.
        Call failed = Stream.concat(scenario.burst().stream(), scenario.reads().stream())
                .filter(call -> !live.ledger.hungUp(call.connection())
                        && live.ledger
                                .find(call.label())
                                .filter(profiles::failedInNewWay)
                                .isPresent())
                .findFirst()
                .orElse(null);
        if (failed == null || waiter.over() || !waiter.complete() || scenario.alreadySerial()) {
            return true;
        }
        Scenario chain = Slices.withCauses(scenario, withSampleSetUp(failed, scenario));
        // The many tools of a wide batch mostly fail for what the others did. If no serial order bears that out, they
        // meet again in pairs.
        if (scenario.oracle() == Oracle.LIKELY_ORDERS) {
            return works(chain, failed, 0);
        }
        retry(chain, failed);
        return true;
    }

    /** Each try gets a new copy of its samples, so what the set-up has put into those is needed again. */
    private static List<String> withSampleSetUp(Call failed, Scenario scenario) {
        return Stream.concat(
                        Step.calls(scenario.setUp()).stream()
                                .filter(call -> call.solo().writes()
                                        && !Collections.disjoint(
                                                Samples.namedIn(call.params()), Samples.namedIn(failed.params()))),
                        Stream.of(failed))
                .map(Call::label)
                .toList();
    }

    /** A limiter refills and a breaker closes in time, so the tries are spread over all the time that there is. */
    private void retry(Scenario chain, Call failed) {
        if (works(chain, failed, 0) || (works(chain, failed, Math.min(150, millis / 8)) && works(chain, failed, 0))) {
            return;
        }
        live.pause(millis / 2);
        List<Exchange> failures = new ArrayList<>();
        for (int i = 0; i < LAST_TRIES && i - failures.size() < 2; i++) {
            failure(chain, failed, millis / 2 / LAST_TRIES).ifPresent(failures::add);
        }
        if (failures.size() >= LAST_TRIES - 1 && !onlyVaries(failures) && !waiter.over()) {
            String seen = failures.size() + " of its last " + LAST_TRIES + " calls failed, up to "
                    + Text.seconds(millis) + " later.";
            live.record(at -> new Event.Checked(at, Event.Checked.RECOVERY, false, seen));
        }
    }

    /** What is broken says the same again. Results of ever new kinds only follow their arguments or the state. */
    private boolean onlyVaries(List<Exchange> failures) {
        return failures.stream()
                        .flatMap(call -> profiles.kindOf(call).stream())
                        .filter(kind -> !kind.flagged())
                        .distinct()
                        .count()
                >= LAST_TRIES - 1;
    }

    private boolean works(Scenario chain, Call failed, long afterMillis) {
        return failure(chain, failed, afterMillis).isEmpty();
    }

    private Optional<Exchange> failure(Scenario chain, Call failed, long afterMillis) {
        live.pause(afterMillis);
        processes.putSamples(chain);
        for (Call call : chain.salted(random.nextLong()).calls()) {
            if (waiter.over() || !waiter.complete()) {
                break;
            }
            Call again = call.relabelled(Labels::retry)
                    .withId(null)
                    .on(failed.connection() == Call.OPERATIONS ? 0 : failed.connection());
            sender.send(Step.Send.of(again));
            waiter.await(exchange -> exchange.call().equals(again.label()));
            Optional<Exchange> failure = live.ledger.find(again.label()).filter(profiles::failedInNewWay);
            if (failure.isPresent()) {
                return failure;
            }
        }
        return Optional.empty();
    }
}
