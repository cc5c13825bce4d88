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
        return recipes.stream().filter(Recipe::ordinary).filter(wanted).toList();
    }

    Repertoire keeping(Predicate<Recipe> wanted) {
        return new Repertoire(lane, where(wanted), profiles, state);
    }

    public List<Recipe> having(Recipe.Trait trait) {
        return recipes.stream().filter(recipe -> recipe.is(trait)).toList();
    }

    /** Calls that last long enough to be interrupted, where there are any. */
    public List<Recipe> slowOrAny() {
        return preferring(
                recipes,
                List.of(
                        Recipe::callsTool,
                        Recipe::accepted,
                        recipe -> recipe.millis() >= 3 * WINDOW_MILLIS,
                        recipe -> recipe.millis() >= WINDOW_MILLIS,
                        recipe -> recipe.millis() <= QUICK_MILLIS
                                || recipes.stream()
                                        .noneMatch(other -> other.key().equals(recipe.key())
                                                && other.millis() >= 3 * WINDOW_MILLIS
                                                && other.millis() <= QUICK_MILLIS)));
    }

    /** Calls that report progress, log or ask, where there are any. */
    public List<Recipe> talkative() {
        return preferring(
                recipes,
                List.of(
                        Recipe::callsTool,
                        Recipe::accepted,
                        recipe -> recipe.is(Recipe.Trait.TALKS) || recipe.is(Recipe.Trait.ASKS),
                        recipe -> recipe.millis() <= QUICK_MILLIS));
    }

    /** The ordinary recipes, narrowed by each filter in turn unless it would leave none. */
    private static List<Recipe> preferring(List<Recipe> from, List<Predicate<Recipe>> filters) {
        List<Recipe> chosen = from.stream().filter(Recipe::ordinary).toList();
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
