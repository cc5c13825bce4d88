package dev.mcprace.learn;

import dev.mcprace.artifact.Samples;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.catalog.Actions;
import dev.mcprace.catalog.Policy;
import dev.mcprace.catalog.Tool;
import dev.mcprace.generate.Field;
import dev.mcprace.history.TraceEntry;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Planner;
import dev.mcprace.run.Run;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import dev.mcprace.world.TargetSpec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Guesses from what a hook saw the server look for in one of our values: the other side of a comparison, a key that an
 * object lacked, or a file that was not there. It makes the call again to find out.
 */
final class FailedComparisons {
    private static final int MOST_GUESSES = 6;
    private static final int MOST_TRACES = 3;
    private static final Pattern PLAIN_WORD = Pattern.compile("[A-Za-z_./: -]{1,20}\\d?");
    private static final Set<String> SECRET_FIELDS = Set.of(
            "token", "key", "pin", "auth", "password", "passphrase", "secret", "credential", "credentials", "apikey");

    private final Function<Scenario, Run> runner;
    private final Supplier<Planner> planners;
    private final TriedCalls trials;
    private final SoloCalls soloCalls;
    private boolean hooked;
    private boolean anySeen;

    FailedComparisons(
            Function<Scenario, Run> runner,
            Supplier<Planner> planners,
            TriedCalls trials,
            SoloCalls soloCalls,
            boolean hooked) {
        this.soloCalls = soloCalls;
        this.runner = runner;
        this.planners = planners;
        this.trials = trials;
        this.hooked = hooked;
    }

    /** A server may refuse each wrong value in the same words, so the first guess is traced in its turn. */
    Stream<CallTemplate> guesses(Lead lead) {
        Tool tool = lead.tool();
        return Stream.iterate(traced(tool, lead.draft()), some -> !some.isEmpty(), some -> traced(tool, some.get(0)))
                .limit(MOST_TRACES)
                .flatMap(List::stream);
    }

    /** First with the last thing that was wanted of each argument, since the call got past those before it. */
    private List<CallTemplate> traced(Tool tool, CallTemplate draft) {
        if (!hooked
                || !draft.bringsMarker()
                || !soloCalls.mayCall(draft)
                || (draft.solo().writes() && !trials.mayWiden(tool))) {
            return List.of();
        }
        Planner planner = planners.get();
        // The hook is listened to for as long as the call should take, and tracing slows it down too much to be judged.
        Call call = planner.call(draft.with(
                new Call.Solo(TriedCalls.SLOW_MILLIS, false, draft.solo().writes())));
        Run run = runner.apply(planner.scenario(Learner.UNJUDGED, Step.Hold.COMPARING, Step.Send.of(call)));
        List<TraceEntry> trace = new ArrayList<>(run.history().traceOf(call.label()));
        anySeen |= !trace.isEmpty();
        hooked = anySeen;
        Collections.reverse(trace);
        CallTemplate all = draft;
        List<CallTemplate> each = new ArrayList<>();
        for (String pointer : Links.arguments(draft).keySet()) {
            List<TraceEntry> wanted = trace.stream()
                    .filter(entry -> !draft.sources().containsKey(pointer)
                            && mayUse(Field.at(pointer).name(), entry)
                            && !Actions.chosenAt(draft.params(), pointer)
                            && !Collections.disjoint(Markers.in(call.params().at(pointer)), Markers.in(entry.point())))
                    .toList();
            wanted.forEach(entry -> mended(tool, draft, pointer, entry).ifPresent(each::add));
            all = wanted.isEmpty()
                    ? all
                    : mended(tool, all, pointer, wanted.get(0)).orElse(all);
        }
        return Stream.concat(Stream.of(all).filter(guess -> !guess.equals(draft)), each.stream())
                .distinct()
                .limit(MOST_GUESSES)
                .toList();
    }

    /** A secret may be written into the source too. */
    private static boolean mayUse(String field, TraceEntry entry) {
        return entry.kind() != TraceEntry.Kind.WANTED_VALUE
                || (Collections.disjoint(Text.words(field), SECRET_FIELDS)
                        && PLAIN_WORD
                                .matcher(entry.path().replace(entry.point(), ""))
                                .matches());
    }

    private Optional<CallTemplate> mended(Tool tool, CallTemplate draft, String pointer, TraceEntry entry) {
        String wanted = entry.path();
        return switch (entry.kind()) {
            case WANTED_VALUE ->
                Optional.of(wanted.replace(
                                entry.point(), draft.params().at(pointer).asText()))
                        .filter(Policy::mayReuse)
                        .flatMap(value -> Drafts.with(draft, tool, pointer, Json.tree(value)));
            case WANTED_KEY ->
                trials.withKeys(tool, draft, pointer.substring(0, pointer.lastIndexOf('/')), List.of(wanted));
            case WANTED_FILE ->
                Samples.TYPES.stream()
                        .filter(type -> wanted.endsWith("." + type))
                        .findFirst()
                        .flatMap(type -> Drafts.with(
                                draft, tool, pointer, Json.tree(TargetSpec.DIR + "/" + Samples.name(type))));
            default -> Optional.empty();
        };
    }
}
