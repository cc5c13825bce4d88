package dev.mcprace.learn;

import dev.mcprace.catalog.Policy;
import dev.mcprace.catalog.Tool;
import dev.mcprace.workload.CallTemplate;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Tries the guesses of {@link Links} on a tool, with each other tool as the provider once. */
final class Linker {
    private final Trials trials;
    private final Policy policy;
    private final Set<String> tried = new HashSet<>();

    Linker(Trials trials, Policy policy) {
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
                    .filter(guess ->
                            tried.add(Trials.form(guess) + guess.sources().hashCode())));
        }
    }

    /** The richest call of each tool has the most to offer; one that stands alone is preferred. */
    private Map<String, CallTemplate> providers(Tool tool, boolean readersToo) {
        Map<String, CallTemplate> providers = new LinkedHashMap<>();
        trials.templates.stream()
                .filter(template -> template.method().equals("tools/call")
                        && template.accepted()
                        && template.depth() < 3
                        && template.millis() < Trials.SLOW_MILLIS
                        && !template.calls(tool))
                .filter(template -> template.solo().writes() || readersToo)
                .forEach(template ->
                        providers.putIfAbsent(template.key() + (template.depth() > 0 ? " linked" : ""), template));
        return providers;
    }

    void link(Tool tool) {
        List<CallTemplate> accepted = trials.accepted(tool);
        boolean worthIt = accepted.isEmpty()
                || (policy.allowWrites()
                        && accepted.size() < 8
                        && accepted.get(0).millis() < Trials.SLOW_MILLIS);
        if (!worthIt) {
            return;
        }
        Map<String, CallTemplate> providers = providers(tool, accepted.isEmpty());
        providers.keySet().removeIf(provider -> !tried.add(tool.label() + " <- " + provider));
        List<CallTemplate> own = accepted.stream().anyMatch(template -> template.depth() == 0)
                ? accepted.stream().filter(template -> template.depth() == 0).toList()
                : trials.drafts(tool);
        for (CallTemplate draft : own.stream().limit(accepted.isEmpty() ? 4 : 2).toList()) {
            List<List<CallTemplate>> guesses =
                    Links.guesses(draft, tool.inputSchema(), List.copyOf(providers.values()), accepted.isEmpty());
            guesses.stream()
                    .limit(accepted.isEmpty() ? guesses.size() : 2)
                    .forEach(alternatives -> trials.firstAccepted(alternatives.stream()));
            if (trials.refused(tool)) {
                trials.firstAccepted(Links.pairs(guesses));
            }
        }
    }
}
