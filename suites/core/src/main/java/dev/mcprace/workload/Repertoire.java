package dev.mcprace.workload;

import dev.mcprace.catalog.Profiles;
import java.util.List;
import java.util.function.Predicate;

/** All that workloads know of a server in one revision. */
public record Repertoire(Lane lane, List<Recipe> recipes, Profiles profiles, StateFacts state) {
    private static final long QUICK_MILLIS = 250;
    private static final long WINDOW_MILLIS = 15;

    public Repertoire with(StateFacts facts) {
        return new Repertoire(lane, recipes, profiles, facts);
    }

    public List<Recipe> where(Predicate<Recipe> wanted) {
        return recipes.stream().filter(wanted).toList();
    }

    /** The recipes that pass the filters, giving up filters from the last until some do. */
    private static List<Recipe> preferring(List<Recipe> from, List<Predicate<Recipe>> filters) {
        List<Recipe> chosen = from;
        for (Predicate<Recipe> filter : filters) {
            List<Recipe> narrower = chosen.stream().filter(filter).toList();
            chosen = narrower.isEmpty() ? chosen : narrower;
        }
        return chosen;
    }

    /** Accepted tool calls that do not take long; the nearest thing if there are none. */
    public List<Recipe> quickTools() {
        return preferring(
                recipes, List.of(Recipe::callsTool, Recipe::accepted, recipe -> recipe.millis() <= QUICK_MILLIS));
    }

    /** Calls that take long enough to hold a window open, and whose replies say whose they are where possible. */
    public List<Recipe> windows() {
        return preferring(
                recipes,
                List.of(
                        Recipe::callsTool,
                        Recipe::accepted,
                        recipe -> recipe.millis() >= WINDOW_MILLIS,
                        recipe -> recipe.solo().reflects(),
                        recipe -> recipe.millis() <= QUICK_MILLIS,
                        recipe -> recipe.millis() >= 3 * WINDOW_MILLIS));
    }

    /** Calls whose replies hold their markers, where there are any. */
    public List<Recipe> telltales() {
        return preferring(
                recipes,
                List.of(
                        recipe -> recipe.solo().reflects(),
                        recipe -> recipe.millis() <= QUICK_MILLIS,
                        Recipe::callsTool,
                        Recipe::accepted));
    }
}
