package dev.mcprace.confirm;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.check.Evidence;
import dev.mcprace.check.Proof;
import dev.mcprace.check.Rule;
import dev.mcprace.check.Suspicion;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Outcome;
import dev.mcprace.model.Profiles;
import dev.mcprace.model.ReplyKind;
import dev.mcprace.model.Shapes;
import dev.mcprace.run.Run;
import dev.mcprace.run.WaitLimit;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Orders;
import dev.mcprace.scenario.ProcessHistory;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Slices;
import dev.mcprace.scenario.Step;
import dev.mcprace.world.Deadline;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs a scenario's calls without what is suspected of breaking them, on a process that the race has not touched. */
final class Controls {
    private static final int MOST_ORDERS = 24;
    private static final int RETRIES = 4;
    private static final int CROWD = 32;
    private static final long LONGEST_MILLIS = 15_000;

    private final Tester tester;
    private final Deadline runEnds;
    private boolean anyRan;

    Controls(Tester tester, Deadline runEnds) {
        this.tester = tester;
        this.runEnds = runEnds;
    }

    boolean anyRan() {
        return anyRan;
    }

    /** The same in the order written and in its reverse, which is enough for most that needs no overlap. */
    Optional<Counterexample> briefly(Counterexample seen) {
        return seen.scenario().alreadySerial() ? Optional.of(seen) : run(seen, 2, 2, Run.Age.NEW);
    }

    /**
     * Every order, at least this often. A quota or a lifetime ends whichever call comes last, so the control's process
     * also gets older than the one that failed. With no least number, it is only asked whether a fault needs overlap, and
     * a wide batch gets as many orders as there is time for.
     */
    Optional<Counterexample> thoroughly(Counterexample seen, int leastRuns, Run.Age failedAt) {
        return run(seen, MOST_ORDERS, leastRuns, tester.runner().spec().launched() ? failedAt : Run.Age.NEW);
    }

    /** Once, after all that its process had been through, one call at a time. What has piled up may be all that it takes. */
    Optional<Counterexample> afterHistory(Counterexample seen, ProcessHistory earlier) {
        Scenario scenario = seen.scenario();
        return Orders.of(scenario.phases(), 1).stream()
                .findFirst()
                .map(order -> earlier.inTurnBefore(scenario.serial(order).around(List.of(), retries(seen))))
                .filter(control ->
                        !earlier.scenarios().isEmpty() && tester.runner().spec().launched())
                .flatMap(control -> tester.again(control, WaitLimit.BRIEF, false))
                .flatMap(trial -> shown(seen, trial))
                .filter(alone -> explains(seen, alone));
    }

    private Optional<Counterexample> run(Counterexample seen, int mostOrders, int leastRuns, Run.Age failedAt) {
        List<Scenario> controls = controls(seen, mostOrders);
        Deadline enough = runEnds.share(0.4).within(LONGEST_MILLIS);
        tester.runner().renewProcess();
        Run.Age age = Run.Age.NEW;
        boolean ages = true;
        Optional<Counterexample> otherFailure = Optional.empty();
        // A scenario that starts anew each time has all the age that it needs.
        Run.Age wanted =
                seen.scenario().start().cold() || seen.scenario().start().pristine() ? Run.Age.NEW : failedAt;
        for (int run = 0; !runEnds.passed(); run++) {
            if (run >= Math.max(controls.size(), leastRuns) || (leastRuns == 0 && run > 0 && enough.passed())) {
                if (enough.passed()
                        || !ages
                        || (age.calls() >= 2 * wanted.calls() && age.millis() >= wanted.millis())) {
                    break;
                }
                runEnds.clock()
                        .sleep(
                                age.calls() < 2 * wanted.calls()
                                        ? 0
                                        : Math.min(enough.millisLeft(), wanted.millis() - age.millis()));
            }
            Optional<Trial> control = tester.again(controls.get(run % controls.size()), WaitLimit.BRIEF, false);
            anyRan |= control.isPresent();
            Optional<Counterexample> alone = control.flatMap(trial -> shown(seen, trial));
            if (alone.filter(shown -> explains(seen, shown)).isPresent()) {
                return alone;
            }
            otherFailure = alone.isPresent() ? alone : otherFailure;
            // A server that loses replies even one call at a time would make each further order cost a deadline.
            if (control.isEmpty() || (run > 0 && !control.get().complete())) {
                break;
            }
            // One that ends its process each time can get no older.
            ages = run == 0 || control.get().age().earlier().scenarios().size() > 0;
            age = control.get().age();
        }
        return otherFailure;
    }

    private static List<Scenario> controls(Counterexample seen, int mostOrders) {
        Scenario scenario = seen.scenario();
        if (seen.suspicion().rule() == Rule.CANCEL_CROSSED) {
            Scenario calm = scenario.overlapping(scenario.overlap().stream()
                            .filter(step -> !step.disturbs())
                            .toList())
                    .judgedBy(Oracle.REPLIES);
            return List.of(
                    calm,
                    seen.suspicion().calls().stream()
                            .findFirst()
                            .flatMap(scenario::call)
                            .map(victim -> thenCrowd(calm, victim))
                            .orElse(calm));
        }
        Stream<Scenario> serial =
                Orders.of(scenario.phases(), mostOrders).stream().map(scenario::serial);
        return Stream.concat(withItselfAlone(seen).or(() -> afterOneCall(seen)).stream(), serial)
                .map(control -> control.around(List.of(), retries(seen)))
                .toList();
    }

    /** The calls that tested for recovery may have failed for what they did themselves, as a second withdrawal does. */
    private static List<Step> retries(Counterexample seen) {
        if (seen.suspicion().rule() != Rule.STAYS_BROKEN) {
            return List.of();
        }
        Scenario chain =
                Slices.withCauses(seen.scenario(), seen.suspicion().calls().subList(0, 1));
        return Step.inTurn(IntStream.rangeClosed(1, RETRIES)
                .boxed()
                .flatMap(n -> chain.salted(n).calls().stream()
                        .map(call -> call.relabelled(label -> label + "." + n).withId(null)))
                .toList());
    }

    /** A pool that grows on demand does so after a first call too, and a lazy start does not. */
    private static Optional<Scenario> afterOneCall(Counterexample seen) {
        Scenario scenario = seen.scenario();
        List<Call> first = scenario.burst().stream()
                .map(call -> call.labelled(call.label() + ".first").withId(null))
                .toList();
        return Optional.of(scenario.settingUp(Stream.concat(scenario.setUp().stream(), Step.inTurn(first).stream())
                                .toList())
                        .overlapping(Step.Send.together(scenario.burst())))
                .filter(warm -> seen.suspicion().rule() == Rule.STARTED_TWICE);
    }

    /** A tool that refuses overlap may do so in words that another tool uses too. Then it needs no other tool for that. */
    private static Optional<Scenario> withItselfAlone(Counterexample seen) {
        Scenario scenario = seen.scenario();
        Suspicion suspicion = seen.suspicion();
        return suspicion.calls().stream()
                .findFirst()
                .flatMap(scenario::call)
                .filter(victim -> suspicion.rule() == Rule.WRONG_CALLER
                        && suspicion.proof() == Proof.INFERRED
                        && scenario.burst().contains(victim))
                .map(victim -> thenCrowd(
                                scenario.mapCalls(call -> scenario.burst().contains(call)
                                        ? victim.labelled(call.label())
                                                .on(call.connection())
                                                .withId(null)
                                        : call),
                                victim)
                        .observing(List.of())
                        .judgedBy(Oracle.REPLIES));
    }

    /** A limiter that the search had worn down needs a crowd to answer on a new process. */
    private static Scenario thenCrowd(Scenario scenario, Call victim) {
        return scenario.around(
                List.of(),
                List.of(Step.Send.together(IntStream.rangeClosed(1, CROWD)
                        .mapToObj(n -> victim.labelled(victim.label() + "." + n).withId(null))
                        .toList())));
    }

    /** A control that met another failure, such as a rate limit, has not shown why a tool stays broken. */
    static boolean explains(Counterexample seen, Counterexample alone) {
        if (seen.suspicion().rule() != Rule.STAYS_BROKEN) {
            return true;
        }
        Profiles profiles = alone.evidence().profiles();
        Optional<ReplyKind> lasting = seen.evidence().exchanges(seen.suspicion().calls()).stream()
                .reduce((earlier, retry) -> retry)
                .flatMap(profiles::kindOf);
        return alone.evidence().ledger().exchanges().stream()
                .map(profiles::kindOf)
                .anyMatch(lasting::equals);
    }

    private static boolean hasStrayShape(Counterexample seen, Evidence control) {
        Profiles profiles = control.profiles();
        Exchange victim = seen.evidence().exchanges(seen.suspicion().calls()).get(0);
        Optional<JsonNode> stray = victim.reply().flatMap(profiles::shapeOf);
        return control.ledger().exchanges().stream()
                .filter(call -> Profiles.key(call.request()).equals(Profiles.key(victim.request())))
                .flatMap(call -> call.reply().flatMap(profiles::shapeOf).stream())
                .anyMatch(shape -> !profiles.fits(victim.request(), shape)
                        && (control.scenario().alreadySerial()
                                || stray.filter(seenShape -> Shapes.compatible(shape, seenShape))
                                        .isPresent()));
    }

    /** Evidence from content needs overlap to be raised at all, so its serial likeness is looked for directly. */
    private static Optional<Counterexample> shown(Counterexample seen, Trial control) {
        Suspicion kind = seen.suspicion();
        Evidence evidence = control.evidence();
        Profiles profiles = evidence.profiles();
        List<Exchange> suspects = evidence.exchanges(kind.calls());
        Optional<ReplyKind> failure =
                seen.evidence().exchanges(kind.calls()).stream().findFirst().flatMap(profiles::kindOf);
        boolean alike = switch (kind.proof()) {
            case MARKER ->
                suspects.stream()
                        .anyMatch(call -> call.gotOnlyOthersMarkers()
                                && evidence.scenario()
                                        .call(call.call())
                                        .filter(planned -> planned.solo().reflects())
                                        .isPresent());
            case INFERRED ->
                kind.rule() == Rule.WRONG_CALLER
                        ? hasStrayShape(seen, evidence)
                        // "Already done" goes to whichever call comes second.
                        : kind.rule() != Rule.NO_RECOVERY
                                && evidence.ledger().exchanges().stream()
                                        .anyMatch(call -> profiles.failedThoughItWorks(call)
                                                && ((call.outcome() == Outcome.UNKNOWN
                                                                && (kind.rule() != Rule.CANCEL_CROSSED
                                                                        || seen.scenario()
                                                                                .call(call.call())
                                                                                .isPresent()))
                                                        || profiles.kindOf(call).equals(failure)));
            default -> false;
        };
        return control.shows(kind)
                .or(() -> Optional.of(new Counterexample(kind, evidence)).filter(same -> alike));
    }
}
