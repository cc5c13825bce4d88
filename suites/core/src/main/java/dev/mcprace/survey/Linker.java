package dev.mcprace.survey;

import dev.mcprace.catalog.Policy;
import dev.mcprace.catalog.Tool;
import dev.mcprace.workload.Recipe;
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
            List<Recipe> providers = List.copyOf(providers(tool, true).values());
            trials.firstAccepted(trials.plainest(tool).stream()
                    .flatMap(draft -> Links.guesses(draft, tool.inputSchema(), providers, true).stream()
                            .limit(2))
                    .map(alternatives -> alternatives.get(0))
                    .filter(guess ->
                            tried.add(Trials.form(guess) + guess.sources().hashCode())));
        }
    }

    /** The richest call of each tool has the most to offer; one that stands alone is preferred. */
    private Map<String, Recipe> providers(Tool tool, boolean readersToo) {
        Map<String, Recipe> providers = new LinkedHashMap<>();
        trials.recipes.stream()
                .filter(recipe -> recipe.method().equals("tools/call")
                        && recipe.accepted()
                        && recipe.depth() < 3
                        && recipe.millis() < Trials.SLOW_MILLIS
                        && !recipe.calls(tool))
                .filter(recipe -> recipe.solo().writes() || readersToo)
                .forEach(recipe -> providers.putIfAbsent(recipe.key() + (recipe.depth() > 0 ? " linked" : ""), recipe));
        return providers;
    }

    void link(Tool tool) {
        List<Recipe> accepted = trials.accepted(tool);
        boolean worthIt = accepted.isEmpty()
                || (policy.allowWrites()
                        && accepted.size() < 8
                        && accepted.get(0).millis() < Trials.SLOW_MILLIS);
        if (!worthIt) {
            return;
        }
        Map<String, Recipe> providers = providers(tool, accepted.isEmpty());
        providers.keySet().removeIf(provider -> !tried.add(tool.label() + " <- " + provider));
        List<Recipe> own = accepted.stream().anyMatch(recipe -> recipe.depth() == 0)
                ? accepted.stream().filter(recipe -> recipe.depth() == 0).toList()
                : trials.drafts(tool);
        for (Recipe draft : own.stream().limit(accepted.isEmpty() ? 4 : 2).toList()) {
            List<List<Recipe>> guesses =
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
