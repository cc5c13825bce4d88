package dev.mcprace.learn;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Cases;
import dev.mcprace.model.Profiles;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.ReplyValues;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.wire.Markers;
import dev.mcprace.world.Deadline;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Turns the user's calls into templates, so that they are watched, raced and varied like any that were found. */
final class Examples {
    private static final int MOST_EARLIER = 8;
    private static final int REPEATS = 3;
    private static final int MOST_NAMED = 6;

    /* Ordinals 0 and 1 are those of the search. */
    private static final int FIRST_ORDINAL = 2;

    final List<String> notes = new ArrayList<>();

    private final TriedCalls trials;
    private final SoloCalls soloCalls;
    private final boolean throwaway;
    private final Map<String, CallTemplate> learned = new LinkedHashMap<>();

    /** By label, as the user wrote them. Examples that differ only in their markers share one template. */
    private final Map<String, JsonNode> written = new HashMap<>();

    private final Map<String, CallTemplate> byIdentity = new HashMap<>();
    private final Set<String> usedUp = new HashSet<>();

    Examples(TriedCalls trials, SoloCalls soloCalls, boolean throwaway) {
        this.trials = trials;
        this.soloCalls = soloCalls;
        this.throwaway = throwaway;
    }

    /** Whether it has a call that works only so often, such as one with a voucher, and so needs the starting state. */
    boolean needsNewState(Scenario scenario) {
        return !usedUp.isEmpty()
                && scenario.calls().stream()
                        .anyMatch(call -> usedUp.contains(Markers.blanked(
                                Json.write(call.params().deepCopy().without("_meta")))));
    }

    void learn(List<Cases.Example> examples, Predicate<Cases.Example> allowed, Deadline deadline) {
        for (Cases.Example example : examples) {
            written.put(example.call().label(), example.call().params());
            Optional<CallTemplate> draft = draft(example.call());
            String problem = deadline.passed()
                    ? Obstacles.OUT_OF_TIME
                    : !allowed.test(example)
                            ? "safety withholds it; see --allow-tool"
                            : draft.isEmpty()
                                    ? "it needs the reply of a call that did not work"
                                    : !soloCalls.mayCall(draft.get())
                                            ? "it could touch state that this run did not create"
                                            : attempt(example, draft.get());
            if (!problem.isEmpty()) {
                notes.add("The call to " + example.call().subject() + " at " + example.where()
                        + " was not used as an example: " + problem + ".");
            }
        }
    }

    /** Empty if it worked, and else why not. */
    private String attempt(Cases.Example example, CallTemplate alone) {
        List<CallTemplate> drafts = drafts(example, alone.with(CallTemplate.Trait.GIVEN));
        String problem = "it got no reply";
        for (int i = 0; i < drafts.size(); i++) {
            CallTemplate draft = drafts.get(i);
            boolean last = i == drafts.size() - 1;
            // Two equal calls of a set-up make two things.
            String identity = Linker.identity(draft) + example.after();
            CallTemplate known = byIdentity.get(identity);
            soloCalls.startAnew(known == null && throwaway && (draft.solo().writes() || draft.linked()));
            Optional<Attempt> first = known == null ? soloCalls.perform(draft) : Optional.empty();
            if (known != null
                    || first.filter(attempt -> attempt.template().accepted() && (attempt.promising() || last))
                            .isPresent()) {
                learned.put(example.call().label(), known != null ? known : keep(draft, first.orElseThrow()));
                byIdentity.put(
                        identity, requireNonNull(learned.get(example.call().label())));
                return "";
            }
            problem = first.map(
                            attempt -> "it gave " + Text.clip(attempt.exchange().describe(), 160))
                    .orElse(problem);
        }
        return problem + missingValue(alone).orElse("");
    }

    /** The ways to try it. The last is kept even if its reply reads like a refusal, since that may be what the user means to show. */
    private List<CallTemplate> drafts(Cases.Example example, CallTemplate alone) {
        boolean namesItsSetUp = example.recorded() || !example.after().isEmpty();
        List<CallTemplate> earlier = (namesItsSetUp ? example.after() : learned.keySet())
                .stream()
                        .filter(learned::containsKey)
                        .map(learned::get)
                        .filter(call -> call.solo().writes())
                        .toList();
        if (earlier.isEmpty()) {
            return List.of(alone);
        }
        if (namesItsSetUp) {
            return example.recorded() ? List.of(alone, alone.after(earlier)) : List.of(alone.after(earlier));
        }
        // One of a list may need those before it, though it shares no value with them.
        return List.of(
                alone, alone.after(earlier.subList(Math.max(0, earlier.size() - MOST_EARLIER), earlier.size())), alone);
    }

    /** A slip in a reference shows only as a refusal of the text that stood in for its value. */
    private static Optional<String> missingValue(CallTemplate draft) {
        return draft.sources().values().stream()
                .filter(source ->
                        source.inReply() && !source.template().offers().containsKey(source.selector()))
                .findFirst()
                .map(source -> ". The reply of " + source.template().tool() + " had no "
                        + ReplyValues.written(source.selector())
                        + "; it had "
                        + (source.template().offers().isEmpty()
                                ? "no value to use"
                                : source.template().offers().keySet().stream()
                                        .limit(MOST_NAMED)
                                        .map(ReplyValues::written)
                                        .collect(Collectors.joining(", "))));
    }

    private CallTemplate keep(CallTemplate draft, Attempt first) {
        CallTemplate template = first.template();
        for (int i = 0;
                i < (draft.solo().writes() && !draft.linked() ? REPEATS : 1)
                        && template.millis() < TriedCalls.LONGEST_NEEDED_MILLIS;
                i++) {
            Optional<Attempt> again = soloCalls
                    .perform(draft)
                    .filter(attempt ->
                            attempt.kind(soloCalls.hints(), true).equals(first.kind(soloCalls.hints(), true)));
            if (again.isPresent()) {
                template = TriedCalls.steadier(template, again.get().template());
            } else if (throwaway) {
                usedUp.add(TriedCalls.form(draft));
                // Each further call would take a new server.
                break;
            }
        }
        trials.templates.add(template);
        return template;
    }

    /** Empty if it refers to a call that was not learned. */
    private Optional<CallTemplate> draft(Call call) {
        List<String> labels = List.copyOf(learned.keySet());
        Map<String, CallTemplate.Source> sources = new LinkedHashMap<>();
        for (Map.Entry<String, Call.Reference> reference : call.references().entrySet()) {
            CallTemplate provider = learned.get(reference.getValue().call());
            if (provider == null) {
                return Optional.empty();
            }
            sources.put(
                    reference.getKey(),
                    new CallTemplate.Source(
                            provider,
                            true,
                            reference.getValue().selector(),
                            FIRST_ORDINAL + labels.indexOf(reference.getValue().call())));
        }
        // A marker that an earlier call has too names what that call made.
        Json.leaves(call.params())
                .forEach((pointer, value) -> learned.forEach((label, provider) -> Links.arguments(provider)
                        .keySet()
                        .forEach(at -> {
                            if (requireNonNull(written.get(label)).at(at).equals(value)
                                    && !Markers.in(value).isEmpty()
                                    && !provider.key().equals(Profiles.key(call.method(), call.params()))) {
                                sources.putIfAbsent(
                                        pointer,
                                        new CallTemplate.Source(
                                                provider, false, at, FIRST_ORDINAL + labels.indexOf(label)));
                            }
                        })));
        return Optional.of(CallTemplate.draft(
                call.method(), call.params(), sources, call.solo().writes()));
    }
}
