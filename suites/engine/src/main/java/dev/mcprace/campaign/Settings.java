package dev.mcprace.campaign;

import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import dev.mcprace.catalog.Catalog;
import dev.mcprace.catalog.Policy;
import dev.mcprace.catalog.Tool;
import dev.mcprace.model.Cases;
import dev.mcprace.model.ModelMapping;
import dev.mcprace.run.LeakWatch;
import dev.mcprace.run.Run;
import dev.mcprace.run.Timeouts;
import dev.mcprace.wire.Revision;
import dev.mcprace.world.TargetSpec;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that the user decides about a run.
 *
 * @param budget null if the run is to end when its duties are done
 */
public record Settings(
        TargetSpec target,
        Policy policy,
        @Nullable Duration budget,
        long seed,
        Set<String> suites,
        @Nullable Revision revision,
        Timeouts timeouts,
        Grading grading,
        boolean failFast,
        StateOptions state,
        Shard shard) {
    public Settings {
        policy = policy.supplying(state.hints().values().keySet());
        policy = target.lastsUpstream() ? policy.onRealState() : policy;
        policy = target.sandboxed() ? policy.allowingAll() : policy;
        state = target.backends().replicas() > 1
                ? new StateOptions(state.hints().sharing(), state.verify(), state.operations(), state.cases())
                : state;
    }

    public Settings(
            TargetSpec target,
            Policy policy,
            @Nullable Duration budget,
            long seed,
            Set<String> suites,
            @Nullable Revision revision,
            Timeouts timeouts,
            Grading grading,
            boolean failFast,
            StateOptions state) {
        this(target, policy, budget, seed, suites, revision, timeouts, grading, failFast, state, Shard.WHOLE);
    }

    public boolean untilDone() {
        return budget == null;
    }

    /** The most that it may search. */
    public Duration time() {
        return budget == null ? Duration.ofMinutes(5) : budget;
    }

    public Settings sharded(Shard other) {
        return new Settings(target, policy, budget, seed, suites, revision, timeouts, grading, failFast, state, other);
    }

    /** Refuses settings that name what the server does not offer, or that may not be called. */
    Cases requireOffered(Catalog catalog) {
        List<String> offered = catalog.tools().stream().map(Tool::name).toList();
        policy.requireKnownNames(Stream.concat(
                        offered.stream(),
                        catalog.tools().stream()
                                .flatMap(tool -> policy.split(tool).stream())
                                .map(Tool::label))
                .toList());
        Stream.ofNullable(state.hints().perSession())
                .flatMap(declared -> declared.keySet().stream())
                .filter(tool -> !offered.contains(tool))
                .findFirst()
                .ifPresent(tool -> {
                    throw new SetupException(
                            "the server lists no tool '" + tool + "'." + Text.suggestion(tool, offered));
                });
        ModelMapping model = state.hints().model();
        for (ModelMapping.Mapped mapped : model == null
                ? List.<ModelMapping.Mapped>of()
                : model.operations().values()) {
            Tool tool = catalog.tool(mapped.tool())
                    .orElseThrow(() -> new SetupException("the model names the tool '" + mapped.tool()
                            + "', which the server does not list." + Text.suggestion(mapped.tool(), offered)));
            policy.objection(tool).ifPresent(why -> {
                throw new SetupException("the model needs the tool '" + mapped.tool() + "': " + why);
            });
        }
        return state.cases().apply(catalog, this);
    }

    public Settings graded(Grading other) {
        return new Settings(target, policy, budget, seed, suites, revision, timeouts, other, failFast, state, shard);
    }

    /** Counts each run, and stops them all if state turns out to outlive the scratch folder. */
    Consumer<Run> watching(Stats stats) {
        Consumer<Run> counting = run -> stats.add(run.scenario(), run.ledger());
        return promisesIsolation() ? counting.andThen(new LeakWatch()::inspect) : counting;
    }

    /** Whether the user has said that all of the state goes with each instance. */
    boolean promisesIsolation() {
        return target.isolated() && target.setup().reset() == null && !policy.realState();
    }

    /** Writes need state that can be thrown away, or the user's word that the real state may be written. */
    public void requireSafeWrites(boolean writing) {
        if (state.verify() != null && !policy.allowWrites()) {
            throw new SetupException("--verify checks what writes leave behind, so it needs --allow-writes");
        }
        if ((writing || !target.setup().calls().isEmpty()) && !target.throwaway() && !policy.realState()) {
            throw new SetupException(
                    "writing needs throwaway state. Put {dir} where the server is told its data folder, as in --env 'DATA_DIR={dir}' or"
                            + " --cwd '{dir}'; or give --database, --upstream or a reset command. To write to its real state instead, add --allow-real-state.");
        }
    }
}
