package dev.mcprace.survey;

import dev.mcprace.base.Text;
import dev.mcprace.catalog.Policy;
import dev.mcprace.catalog.Tool;
import dev.mcprace.run.Run;
import dev.mcprace.scenario.Need;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.wire.Revision;
import dev.mcprace.workload.Planner;
import dev.mcprace.workload.Recipe;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Keeps a server whose state is not really in {dir} from losing real data to the survey. */
final class StateGuard {
    static final String UNPROVED = "it erases, and no write has shown that the state is in {dir}; needs --tool";
    private static final Set<String> ERASING =
            Set.of("clear", "reset", "delete", "remove", "drop", "purge", "wipe", "truncate", "erase");

    private final Function<Scenario, Run> runner;
    private final Revision revision;
    private final Policy policy;

    StateGuard(Function<Scenario, Run> runner, Revision revision, Policy policy) {
        this.runner = runner;
        this.revision = revision;
        this.policy = policy;
    }

    /**
     * Until now only new things were written. If a new process can read them, the runner stops the run before any
     * tool has had the chance to delete real data. Twice, because the first was started ahead of those writes.
     */
    void lookForStateElsewhere(List<Recipe> recipes) {
        onNewProcess(List.of());
        onNewProcess(
                recipes.stream().filter(recipe -> Effects.reads(recipe, policy)).toList());
    }

    /** Such a tool is held back unless a marker has shown that what it would erase is in the scratch folder. */
    boolean erases(Tool tool) {
        return policy.writes(tool)
                && !policy.only().contains(tool.name())
                && !Collections.disjoint(Text.words(tool.label()), ERASING);
    }

    /** A new process is also where a banner on stdout shows. */
    void onNewProcess(List<Recipe> reads) {
        Planner planner = new Planner(0, revision);
        Scenario nothing = planner.scenario("survey").needing(Need.COLD);
        Run unused = runner.apply(nothing.serial(
                reads.stream().map(Recipe::asReader).map(planner::call).toList()));
    }
}
