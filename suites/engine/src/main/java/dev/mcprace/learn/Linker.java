package dev.mcprace.learn;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.artifact.Samples;
import dev.mcprace.catalog.Policy;
import dev.mcprace.catalog.Tool;
import dev.mcprace.generate.Field;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.ReplyKind;
import dev.mcprace.wire.Markers;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Chooses among the guesses of {@link Links}, with the other tools as the providers. */
final class Linker {
    private static final int MOST_DEPTH = 8;
    private static final int MOST_PER_TOOL = 8;
    private static final int MOST_NEW_STORES = 3;
    private static final long LAG_MILLIS = 300;

    private final TriedCalls trials;
    private final SoloCalls soloCalls;
    private final Policy policy;
    private final Set<String> tried = new HashSet<>();

    private final Set<String> lucky = new HashSet<>();

    /** By lead and provider. Each new call that works has all leads drawn again. */
    private final IdentityHashMap<Lead, IdentityHashMap<CallTemplate, List<Links.Link>>> links =
            new IdentityHashMap<>();

    Linker(TriedCalls trials, SoloCalls soloCalls, Policy policy) {
        this.soloCalls = soloCalls;
        this.trials = trials;
        this.policy = policy;
    }

    /** The first guess from each of the two likeliest providers. */
    Stream<CallTemplate> likeliest(Lead lead) {
        return guesses(lead, providers(lead.tool(), true).values()).stream()
                .limit(2)
                .map(alternatives -> alternatives.get(0));
    }

    /** A refusal may name the kind of thing that it wants, as "this is no chart" does. The write that has that word in its name makes one. */
    Stream<CallTemplate> ofNamedKind(Lead lead) {
        Refusal refusal = lead.refusal();
        Set<String> kinds = new HashSet<>(Links.stems(lead.tool().label()));
        kinds.retainAll(refusal == null ? Set.of() : Links.stems(refusal.plain()));
        return guesses(
                        lead,
                        providers(lead.tool(), false).values().stream()
                                .filter(provider -> !Collections.disjoint(kinds, Links.stems(provider.tool())))
                                .toList())
                .stream()
                .limit(2)
                .map(alternatives -> alternatives.get(0));
    }

    /** The rest of them. */
    Stream<CallTemplate> all(Lead lead) {
        List<List<CallTemplate>> guesses =
                guesses(lead, providers(lead.tool(), true).values());
        return Stream.concat(
                guesses.stream().limit(trials.many() ? 2 : guesses.size()).flatMap(List::stream), Links.pairs(guesses));
    }

    /** From each write to a record that exists, the latest first, since it may leave that in another state. */
    Stream<CallTemplate> laterStates(Lead lead) {
        List<CallTemplate> latestFirst = new ArrayList<>(trials.many() ? List.of() : trials.templates);
        Collections.reverse(latestFirst);
        return latestFirst.stream()
                .filter(template ->
                        provides(template, lead.tool()) && template.solo().writes() && template.linked())
                .flatMap(
                        provider -> guesses(lead, List.of(provider)).stream().map(alternatives -> alternatives.get(0)));
    }

    private List<List<CallTemplate>> guesses(Lead lead, Collection<CallTemplate> providers) {
        Refusal refusal = lead.refusal();
        List<String> quoted = refusal == null ? List.of() : refusal.quoted();
        IdentityHashMap<CallTemplate, List<Links.Link>> known =
                links.computeIfAbsent(lead, any -> new IdentityHashMap<>());
        return Links.guesses(
                lead.draft(),
                provider -> known.computeIfAbsent(
                        provider, any -> Links.links(lead.draft(), lead.tool().inputSchema(), provider)),
                List.copyOf(providers),
                true,
                quoted);
    }

    /** A tool that takes no arguments, such as one that takes the next task, may only have lacked something to act on. */
    Stream<CallTemplate> afterCreators(Lead lead) {
        return Stream.of(lead.draft())
                .filter(draft -> draft.keyless() && draft.solo().writes())
                .map(draft -> draft.after(CallTemplate.creators(trials.templates)));
    }

    private boolean provides(CallTemplate template, Tool tool) {
        return template.method().equals("tools/call")
                && template.accepted()
                && template.depth() < MOST_DEPTH
                && !template.calls(tool)
                && template.millis()
                        < (trials.refused(tool) ? TriedCalls.LONGEST_NEEDED_MILLIS : TriedCalls.SLOW_MILLIS);
    }

    static String identity(CallTemplate guess) {
        return TriedCalls.form(guess)
                + guess.sources().entrySet().stream()
                        .map(link -> link.getKey()
                                + link.getValue().selector()
                                + link.getValue().ordinal()
                                + identity(link.getValue().template()))
                        .sorted()
                        .toList();
    }

    /** Of each tool, its first call that stands alone and its first that needs another. */
    private Map<String, CallTemplate> providers(Tool tool, boolean readersToo) {

        Map<String, CallTemplate> providers = new LinkedHashMap<>();
        trials.templates.stream()
                .filter(template -> provides(template, tool))
                .filter(template -> template.solo().writes() || readersToo)
                .forEach(template ->
                        providers.putIfAbsent(template.key() + (template.depth() > 0 ? " linked" : ""), template));
        return providers;
    }

    /**
     * A made-up number may be the id of something that an earlier call happened to make. Such a call is answered otherwise
     * by a new process, where the tools that need most go first.
     */
    void noteLuckyNumbers(List<Tool> simplestFirst) {
        Map<Tool, CallTemplate> numbered = new LinkedHashMap<>();
        Map<Tool, Set<ReplyKind>> before = new HashMap<>();
        for (int i = simplestFirst.size() - 1; i >= 0; i--) {
            Tool tool = simplestFirst.get(i);
            trials.accepted(tool).stream()
                    .findFirst()
                    .filter(template -> template.depth() == 0
                            && template.millis() < TriedCalls.SLOW_MILLIS
                            && Links.arguments(template).values().stream().anyMatch(JsonNode::isNumber))
                    .ifPresent(template -> numbered.put(tool, template));
        }
        numbered.forEach((tool, template) -> before.put(tool, trials.kindsOf(List.of(template))));
        soloCalls.startAnew(!numbered.isEmpty());
        numbered.forEach((tool, template) -> {
            if (!trials.kindsOf(List.of(template)).equals(before.get(tool))) {
                lucky.add(tool.label());
            }
        });
        if (!numbered.isEmpty()) {
            rebuildState(simplestFirst);
        }
    }

    /**
     * What the search has piled up may be all that refuses a call, as where only the oldest task may start. So a linked write
     * that got furthest is made once more on a new store. If it changes a file there, a longer way to it was an accident.
     */
    void retryOnNewStore(List<Tool> wanted, List<Tool> simplestFirst) {
        List<CallTemplate> stopped = wanted.stream()
                .filter(policy::writes)
                .flatMap(tool -> soloCalls.furthestRefused(tool).stream()
                        .filter(draft -> draft.linked()
                                && trials.accepted(tool).stream().allMatch(known -> known.depth() > draft.depth())))
                .sorted(Comparator.comparingInt(CallTemplate::depth))
                .limit(MOST_NEW_STORES)
                .toList();
        for (CallTemplate draft : stopped) {
            soloCalls.startAnew(true);
            trials.perform(draft).filter(Attempt::promising).ifPresent(attempt -> {
                trials.keep(draft, attempt);
                trials.templates.removeIf(other ->
                        attempt.changedFiles() && other.key().equals(draft.key()) && other.depth() > draft.depth());
            });
        }
        soloCalls.startAnew(false);
        if (!stopped.isEmpty()) {
            rebuildState(simplestFirst);
        }
    }

    /** A new process lacks whatever the refused tools have to come after. */
    void rebuildState(List<Tool> simplestFirst) {
        simplestFirst.stream()
                .filter(tool -> policy.writes(tool) && !Tool.erases(tool.label()))
                .flatMap(tool -> trials.accepted(tool).stream().limit(2))
                .filter(template -> !template.linked() && template.millis() < TriedCalls.SLOW_MILLIS)
                .forEach(soloCalls::perform);
    }

    /** For a tool that works as it is, and may also take what others have made. One whose number was lucky has to. */
    Stream<List<CallTemplate>> further(Tool tool) {
        List<CallTemplate> accepted = trials.accepted(tool);
        boolean needy = lucky.contains(tool.label()) && accepted.stream().noneMatch(Linker::takesNumber);
        if (!needy
                && !(policy.allowWrites() && !trials.many() && accepted.get(0).millis() < TriedCalls.SLOW_MILLIS)) {
            return Stream.empty();
        }
        List<CallTemplate> providers = List.copyOf(providers(tool, false).values());
        // A number that works as it is made up is an amount or a position, and needs no source unless it is an id.
        Predicate<CallTemplate> apt = guess -> needy
                ? takesNumber(guess)
                : lucky.contains(tool.label())
                        || guess.sources().entrySet().stream()
                                .allMatch(link ->
                                        !guess.params().at(link.getKey()).isNumber()
                                                || mayName(Field.at(link.getKey()), link.getValue()));
        return unlinked(tool).stream()
                .limit(2)
                .flatMap(draft -> Links.guesses(draft, tool.inputSchema(), providers, needy).stream()
                        .limit(needy && !trials.many() ? providers.size() : 2))
                .takeWhile(alternatives -> trials.accepted(tool).size()
                        < (trials.many() ? accepted.size() + 1 : needy ? Integer.MAX_VALUE : MOST_PER_TOOL))
                .map(alternatives -> alternatives.stream()
                        .filter(apt.and(Linker::takesSomethingNew))
                        .toList());
    }

    /** The path of a sample is the same whichever call it is taken from, so that link would only lengthen the set-up. */
    private static boolean takesSomethingNew(CallTemplate guess) {
        return guess.sources().entrySet().stream()
                .filter(link -> !CallTemplate.isPrerequisite(link.getKey()))
                .map(Map.Entry::getValue)
                .anyMatch(source ->
                        source.inReply() || !isSample(source.template().params().at(source.selector())));
    }

    private static boolean isSample(JsonNode value) {
        return !Samples.namedIn(value).isEmpty() && Markers.in(value).isEmpty();
    }

    /** A position names a thing only where a reply has given it under that name. */
    private static boolean mayName(Field number, CallTemplate.Source source) {
        return number.isKey()
                && (!number.isPosition()
                        || (source.inReply()
                                && Field.at(source.selector()).name().equals(number.name())));
    }

    private static boolean takesNumber(CallTemplate template) {
        return template.sources().keySet().stream()
                .anyMatch(pointer -> template.params().at(pointer).isNumber());
    }

    /** What was written a moment ago may not be found yet, which is itself worth racing. */
    void linkPatiently(Tool tool) {
        if (trials.refused(tool) && !policy.writes(tool)) {
            List<CallTemplate> providers = List.copyOf(providers(tool, false).values());
            soloCalls.pauseBeforeCalls(LAG_MILLIS);
            trials.plainest(tool)
                    .flatMap(draft -> Links.guesses(draft, tool.inputSchema(), providers, true).stream()
                            .findFirst())
                    .ifPresent(alternatives -> trials.keepIfAccepted(alternatives.get(0)));
            soloCalls.pauseBeforeCalls(0);
        }
    }

    private List<CallTemplate> unlinked(Tool tool) {
        List<CallTemplate> own = trials.accepted(tool).stream()
                .filter(template -> template.depth() == 0)
                .toList();
        return own.isEmpty() ? trials.firstDraft(tool).stream().toList() : own;
    }

    /**
     * For a tool that answers and yet was seen to do nothing. Its replies may be refusals in words that we do not know,
     * so every guess is tried, and those are kept that get a new kind of reply. It may also report success whatever it
     * is given, so the likeliest guess from a call that did write is kept to be watched.
     */
    void linkIdle(Tool tool, Predicate<String> idle) {
        // With many tools, a second turn is worth it only when there is something new to link to.
        if (trials.many()
                && !tried.add("turn " + tool.label() + providers(tool, true).keySet())) {
            return;
        }
        List<CallTemplate> drafts = unlinked(tool).stream()
                .filter(draft -> draft.millis() < TriedCalls.SLOW_MILLIS)
                .limit(1)
                .toList();
        List<CallTemplate> providers = List.copyOf(providers(tool, true).values());
        List<List<CallTemplate>> guesses = drafts.stream()
                .flatMap(draft -> Links.guesses(draft, tool.inputSchema(), providers, true).stream())
                .toList();
        List<CallTemplate> untried = Stream.concat(guesses.stream().flatMap(List::stream), Links.pairs(guesses))
                .filter(guess -> tried.add("idle " + identity(guess)))
                .limit(trials.many() ? MOST_PER_TOOL : Long.MAX_VALUE)
                .toList();
        if (!untried.isEmpty()) {
            Set<ReplyKind> known =
                    trials.kindsOf(trials.accepted(tool).stream().limit(8).toList());
            int before = trials.templates.size();
            untried.forEach(guess -> trials.keepIfNew(guess, known));
            if (trials.templates.size() == before && policy.writes(tool)) {
                List<CallTemplate> writers = providers.stream()
                        .filter(provider ->
                                provider.solo().writes() && !idle.test(provider.key()) && !Tool.erases(provider.tool()))
                        .toList();
                Links.guesses(drafts.get(0), tool.inputSchema(), writers, false).stream()
                        .limit(2)
                        .map(alternatives -> alternatives.get(0))
                        .filter(guess -> tried.add("watched " + identity(guess)))
                        .forEach(trials::keepIfAccepted);
            }
        }
    }
}
