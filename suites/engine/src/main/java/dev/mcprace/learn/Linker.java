package dev.mcprace.learn;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.catalog.Policy;
import dev.mcprace.catalog.Tool;
import dev.mcprace.generate.Field;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.ReplyKind;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Tries the guesses of {@link Links} on a tool, with each other tool as the provider once. */
final class Linker {
    private static final int MOST_DEPTH = 4;
    private static final int MOST_PER_TOOL = 8;
    private static final long LAG_MILLIS = 300;

    private final Trials trials;
    private final SoloCalls soloCalls;
    private final Policy policy;
    private final Set<String> tried = new HashSet<>();

    private final Set<String> lucky = new HashSet<>();

    Linker(Trials trials, SoloCalls soloCalls, Policy policy) {
        this.soloCalls = soloCalls;
        this.trials = trials;
        this.policy = policy;
    }

    /** Only the likeliest guess, for a tool that has no accepted call. */
    void linkQuickly(Tool tool) {
        if (trials.refused(tool)) {
            List<CallTemplate> providers = List.copyOf(providers(tool, true).values());
            trials.firstAccepted(trials.plainest(tool).stream()
                    .flatMap(draft -> Links.guesses(draft, tool.inputSchema(), providers, true).stream()
                            .limit(2))
                    .map(alternatives -> alternatives.get(0))
                    .filter(guess -> tried.add(identity(guess))));
        }
    }

    static String identity(CallTemplate guess) {
        return Trials.form(guess)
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
        long slowest = trials.refused(tool) ? Trials.LONGEST_NEEDED_MILLIS : Trials.SLOW_MILLIS;
        Map<String, CallTemplate> providers = new LinkedHashMap<>();
        trials.templates.stream()
                .filter(template -> template.method().equals("tools/call")
                        && template.accepted()
                        && template.depth() < MOST_DEPTH
                        && template.millis() < slowest
                        && !template.calls(tool))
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
                            && template.millis() < Trials.SLOW_MILLIS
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

    /** A new process lacks whatever the refused tools have to come after. */
    void rebuildState(List<Tool> simplestFirst) {
        simplestFirst.stream()
                .filter(tool -> policy.writes(tool) && !Tool.erases(tool.label()))
                .flatMap(tool -> trials.accepted(tool).stream().limit(2))
                .filter(template -> !template.linked() && template.millis() < Trials.SLOW_MILLIS)
                .forEach(soloCalls::perform);
    }

    void link(Tool tool) {
        List<CallTemplate> accepted = trials.accepted(tool);
        boolean needy = accepted.isEmpty()
                || (lucky.contains(tool.label()) && accepted.stream().noneMatch(Linker::takesNumber));
        if (!needy
                && !(policy.allowWrites()
                        && !trials.many()
                        && accepted.size() < MOST_PER_TOOL
                        && accepted.get(0).millis() < Trials.SLOW_MILLIS)) {
            return;
        }
        Map<String, CallTemplate> providers = providers(tool, accepted.isEmpty());
        providers.keySet().removeIf(provider -> !tried.add(tool.label() + " <- " + provider));
        for (CallTemplate draft : unlinked(tool).stream()
                .limit(accepted.isEmpty() && !trials.many() ? 4 : 2)
                .toList()) {
            List<List<CallTemplate>> guesses =
                    Links.guesses(draft, tool.inputSchema(), List.copyOf(providers.values()), needy);
            // A number that works as it is made up is an amount, and needs no source.
            Predicate<CallTemplate> apt = guess -> accepted.isEmpty()
                    || (needy
                            ? takesNumber(guess)
                            : lucky.contains(tool.label())
                                    || guess.sources().keySet().stream()
                                            .allMatch(pointer ->
                                                    !guess.params().at(pointer).isNumber()
                                                            || Field.at(pointer).isKey()));
            guesses.stream()
                    .limit(needy && !trials.many() ? guesses.size() : 2)
                    .takeWhile(alternatives ->
                            !trials.many() || trials.accepted(tool).size() == accepted.size())
                    .forEach(alternatives ->
                            trials.firstAccepted(alternatives.stream().filter(apt)));
            if (trials.refused(tool)) {
                trials.firstAccepted(Links.pairs(guesses));
            }
        }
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
            trials.firstAccepted(trials.plainest(tool).stream()
                    .flatMap(draft -> Links.guesses(draft, tool.inputSchema(), providers, true).stream()
                            .limit(1))
                    .map(alternatives -> alternatives.get(0)));
            soloCalls.pauseBeforeCalls(0);
        }
    }

    private List<CallTemplate> unlinked(Tool tool) {
        List<CallTemplate> own = trials.accepted(tool).stream()
                .filter(template -> template.depth() == 0)
                .toList();
        return own.isEmpty() ? trials.drafts(tool) : own;
    }

    /**
     * For a tool that answers and yet was seen to do nothing. Its replies may be refusals in words that we do not know,
     * so every guess is tried, and those are kept that get a new kind of reply. It may also report success whatever it
     * is given, so the likeliest guess from a call that did write is kept to be watched.
     */
    void linkIdle(Tool tool, Predicate<String> idle) {
        List<CallTemplate> drafts = unlinked(tool).stream()
                .filter(draft -> draft.millis() < Trials.SLOW_MILLIS)
                .limit(1)
                .toList();
        List<CallTemplate> providers = List.copyOf(providers(tool, true).values());
        List<List<CallTemplate>> guesses = drafts.stream()
                .flatMap(draft -> Links.guesses(draft, tool.inputSchema(), providers, true).stream())
                .toList();
        List<CallTemplate> untried = Stream.concat(guesses.stream().flatMap(List::stream), Links.pairs(guesses))
                .filter(guess -> tried.add("idle " + identity(guess)))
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
