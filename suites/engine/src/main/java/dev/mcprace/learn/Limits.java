package dev.mcprace.learn;

import dev.mcprace.base.Json;
import dev.mcprace.catalog.Catalog;
import dev.mcprace.catalog.Tool;
import dev.mcprace.generate.Field;
import dev.mcprace.history.Exchange;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Planner;
import dev.mcprace.run.Run;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.world.Deadline;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Finds the calls that the state allows once but not twice, so that two of them must not both succeed: an amount such as
 * most of a balance, or the last place of a quota. It looks only for as long as the calls stay quick.
 *
 * @param writes the calls that were seen to change something
 * @param succeeded whether a reply is like one that came with an effect
 * @param slowingDown the keys of the tools whose calls keep getting slower, to which it adds
 * @param cheapResets then each search starts anew, since what the others have piled up slows it down
 */
record Limits(
        Function<Scenario, Run> runner,
        Catalog catalog,
        List<CallTemplate> writes,
        Predicate<Exchange> succeeded,
        Set<String> slowingDown,
        Supplier<Planner> planners,
        boolean cheapResets) {
    private static final int LARGEST = 4096;
    private static final long SLOWER_MILLIS = 50;
    private static final int LARGEST_QUOTA = 64;

    /** For one that the records of a parent share. Each place costs a chain of calls. */
    private static final int LARGEST_SHARED_QUOTA = 6;

    private static final long FILLING_MILLIS = 400;
    /** A first call is often slow, which must not hide a small quota. */
    private static final int LEAST_FILLING_CALLS = 12;
    /** A limiter refills in this time, and a quota does not. */
    private static final long REFILL_MILLIS = 1100;

    private enum Covered {
        TWICE,
        ONCE,
        NEVER,
        UNKNOWN
    }

    /** The calls of this tool that the state allows only once. Empty if the time did not reach to the end of the search. */
    Optional<List<CallTemplate>> of(String label, Deadline deadline) {
        List<CallTemplate> own =
                writes.stream().filter(write -> write.tool().equals(label)).toList();
        if (own.isEmpty()) {
            return Optional.of(List.of());
        }
        CallTemplate base = own.get(0);
        List<Supplier<Optional<CallTemplate>>> searches = new ArrayList<>();
        searches.add(() -> scarceAmount(base, deadline));
        // One with no marker of its own may still use up what it names, as a sale does a stock.
        // One that takes its sample away works once, which a few calls show, and refusals can be slow.
        searches.add(() -> base.mayTakeSample() && timesAccepted(base, 2, 0, true) == 1
                ? Optional.empty()
                : lastPlace(base, 2, LARGEST_QUOTA));
        Set<String> variants = new HashSet<>();
        own.stream()
                .filter(template -> actsOnAChild(template) && variants.add(template.variant()))
                .forEach(template -> searches.add(
                        () -> lastPlace(template.with(CallTemplate.Trait.SIBLING), 1, LARGEST_SHARED_QUOTA)));
        List<CallTemplate> found = searches.stream()
                .takeWhile(search -> !deadline.passed())
                .flatMap(search -> search.get().stream())
                .map(template -> template.with(CallTemplate.Trait.SCARCE))
                .toList();
        return Optional.of(found).filter(whole -> !deadline.passed());
    }

    private Optional<CallTemplate> scarceAmount(CallTemplate base, Deadline deadline) {
        Optional<Tool> tool = catalog.tool(base.params().path("name").asText())
                .filter(listed -> base.calls(listed) && base.millis() < TriedCalls.SLOW_MILLIS);
        return Links.arguments(base).entrySet().stream()
                .filter(argument -> argument.getValue().isNumber()
                        && !base.sources().containsKey(argument.getKey())
                        && !base.keys().contains(argument.getKey())
                        && !Field.at(argument.getKey()).isWait())
                .map(Map.Entry::getKey)
                .findFirst()
                .flatMap(pointer -> tool.flatMap(listed ->
                        search(base, amount -> Drafts.with(base, listed, pointer, Json.tree(amount)), deadline)));
    }

    /** Whether its record is one that can only be made under another record. */
    private boolean actsOnAChild(CallTemplate template) {
        return template.sources().entrySet().stream()
                .filter(link -> !CallTemplate.isPrerequisite(link.getKey()))
                .map(Map.Entry::getValue)
                .anyMatch(source -> (source.inReply()
                                && source.template().linked()
                                && writes.stream()
                                        .filter(other -> other.key()
                                                .equals(source.template().key()))
                                        .allMatch(CallTemplate::linked)
                                && source.template().keys().contains(source.selector())
                                && source.template().solo().writes())
                        || actsOnAChild(source.template()));
    }

    /** A write that is refused after it has worked so often, and again just so from the start, has a quota. */
    private Optional<CallTemplate> lastPlace(CallTemplate base, int smallest, int largest) {
        int most = (int) Math.min(
                largest,
                Math.max(
                        base.millis() < FILLING_MILLIS / 4 ? LEAST_FILLING_CALLS : 0, fillingMillis() / base.millis()));
        // Most writes have no quota, or work once on a record of their own, and any state shows that.
        int now = timesAccepted(base, most, 0, cheapResets);
        if (now == most
                || slowingDown.contains(base.key())
                || (now == 1
                        && smallest > 1
                        && base.sources().values().stream()
                                .anyMatch(source -> source.template().solo().writes()))) {
            return Optional.empty();
        }
        int quota = cheapResets ? now : timesAccepted(base, most, 0, true);
        return quota >= smallest && quota < most && timesAccepted(base, quota + 1, REFILL_MILLIS, true) == quota
                ? Optional.of(base.afterItself(quota - 1))
                : Optional.empty();
    }

    /** Many tools share the time that a few would get. */
    private long fillingMillis() {
        return FILLING_MILLIS
                * TriedCalls.MANY_TOOLS
                / Math.max(TriedCalls.MANY_TOOLS, catalog.tools().size());
    }

    /** With a pause before the last call. -1 if the calls slowed down, the set-up failed, or a call worked after one that did not. */
    private int timesAccepted(CallTemplate base, int times, long pauseMillis, boolean pristine) {
        Planner planner = planners.get().sharing(1);
        List<Call> calls = planner.calls(Collections.nCopies(Math.max(1, times), base));
        List<Step> steps = Step.inTurn(calls.subList(0, calls.size() - 1));
        steps.addAll(List.of(new Step.Pause(pauseMillis), Step.Send.of(calls.get(calls.size() - 1))));
        Scenario scenario = planner.scenario(Learner.NAME, steps);
        Run first = runner.apply(scenario.starting(start -> start.pristine(pristine)));
        // One slow run may be the machine's doing, which must not hide a quota.
        Run run = tells(first, calls) ? first : runner.apply(scenario.starting(start -> start.pristine(true)));
        if (!tells(run, calls)) {
            slowingDown.add(base.key());
            return -1;
        }
        List<Boolean> worked = calls.stream()
                .map(call -> run.ledger().find(call.label()).filter(succeeded).isPresent())
                .toList();
        int count = Collections.frequency(worked, true);
        boolean setUp = planner.setUp().stream()
                .allMatch(call -> run.ledger()
                        .find(call.label())
                        .filter(Exchange::accepted)
                        .isPresent());
        return setUp && worked.lastIndexOf(true) == count - 1 ? count : -1;
    }

    /** A server may take far longer to refuse than to answer, and a run that was given up among refusals has its count. */
    private boolean tells(Run run, List<Call> calls) {
        return run.complete()
                || calls.stream()
                                .flatMap(call -> run.ledger().find(call.label()).stream())
                                .filter(call -> call.reply().isPresent() && !succeeded.test(call))
                                .count()
                        > 1;
    }

    private Optional<CallTemplate> search(
            CallTemplate base, IntFunction<Optional<CallTemplate>> withAmount, Deadline deadline) {
        boolean enough = true;
        for (int amount = 2; enough && amount <= LARGEST && !deadline.passed(); amount *= 2) {
            boolean first = amount == 2;
            Covered covered = withAmount
                    .apply(amount)
                    .map(draft -> covered(base, draft, first))
                    .orElse(Covered.UNKNOWN);
            enough = covered != Covered.UNKNOWN;
            // The smaller amounts have used some up, or a call failed by chance, so the starting state covers more.
            for (int more :
                    enough && covered != Covered.TWICE ? List.of(2 * amount, amount, 4 * amount) : List.<Integer>of()) {
                Optional<CallTemplate> draft = withAmount.apply(more).filter(any -> !deadline.passed());
                Covered anew = draft.map(call -> covered(base, call, true)).orElse(Covered.UNKNOWN);
                if (anew == Covered.ONCE) {
                    return draft.map(call -> withArgumentsOf(base, call));
                }
                enough &= anew == Covered.TWICE;
            }
        }
        return Optional.empty();
    }

    /** One slow reply may be the machine's doing. */
    private Covered covered(CallTemplate base, CallTemplate draft, boolean pristine) {
        Covered covered = callTwice(base, draft, pristine);
        return covered == Covered.UNKNOWN ? callTwice(base, draft, pristine) : covered;
    }

    private Covered callTwice(CallTemplate base, CallTemplate draft, boolean pristine) {
        Planner planner = planners.get().sharing(1);
        List<Call> calls = planner.calls(List.of(draft, draft));
        Run run = runner.apply(
                planner.scenario(Learner.NAME, Step.inTurn(calls)).starting(start -> start.pristine(pristine)));
        List<Exchange> made = calls.stream()
                .flatMap(call -> run.ledger().find(call.label()).stream())
                .filter(call -> call.reply().isPresent()
                        && (call.endedAt() - call.sentAt()) / 1_000_000
                                < 2 * base.millis() + SLOWER_MILLIS * (pristine ? 20 : 1))
                .toList();
        if (made.size() < 2) {
            return Covered.UNKNOWN;
        }
        return !succeeded.test(made.get(0))
                ? Covered.NEVER
                : succeeded.test(made.get(1)) ? Covered.TWICE : Covered.ONCE;
    }

    private static CallTemplate withArgumentsOf(CallTemplate base, CallTemplate draft) {
        return new CallTemplate(
                base.method(),
                draft.params(),
                base.sources(),
                base.solo(),
                base.traits(),
                base.replyBytes(),
                base.offers(),
                base.keys(),
                null);
    }
}
