package dev.mcprace.learn;

import dev.mcprace.history.Event;
import dev.mcprace.history.TraceEntry;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Planner;
import dev.mcprace.model.Traces;
import dev.mcprace.run.Run;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.world.Deadline;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Profiles each tool under a hook. It is called twice, since a cache or a lazy start makes the first call take other steps
 * than the second.
 */
final class Tracer {
    private static final int MOST_BLANKS = 4;
    /** A write's other arguments may take another path. Further ones, and a read's, are traced when they are raced. */
    private static final int MOST_WRITES = 2;

    /** A step is recorded when we next listen, so one that came just before the reply may seem this much later. */
    private static final long LISTENING_NANOS = 5_000_000;

    private final Function<Scenario, Run> runner;
    private final Supplier<Planner> planners;
    private final Map<String, List<TraceEntry>> byTool = new LinkedHashMap<>();
    private final Set<String> lingering = new HashSet<>();
    private boolean timersSeen;
    private long freshMillisLeft;

    /** @param freshMillis what the traces on fresh servers may take */
    Tracer(Function<Scenario, Run> runner, Supplier<Planner> planners, long freshMillis) {
        this.freshMillisLeft = freshMillis;
        this.runner = runner;
        this.planners = planners;
    }

    /** Whether all of its steps were seen, and none came after its reply. */
    boolean endsWithItsReply(String tool) {
        return !lingering.contains(tool)
                && Traces.classOf(byTool.getOrDefault(tool, List.of())).known();
    }

    /** Whether the server had no timer running as any call arrived. */
    boolean atRest() {
        return !timersSeen;
    }

    /**
     * The writers should come first: if the first few tools show nothing, the hook is blind to this server. The first tool
     * gets a fresh server. So does each that follows one whose first call had steps of its own, since those may have been a
     * set-up that the tools share. Those that the time does not reach to are of no known class, and so are sampled.
     */
    Traces trace(List<CallTemplate> templates, Deadline deadline) {
        boolean fresh = true;
        for (List<CallTemplate> own : CallTemplate.byTool(templates)) {
            if (deadline.passed() || (byTool.size() >= MOST_BLANKS && new Traces(byTool).isEmpty())) {
                break;
            }
            for (CallTemplate template : own.stream()
                    .filter(template -> template.callsTool() && template.millis() < TriedCalls.SLOW_MILLIS)
                    .limit(own.get(0).solo().writes() ? MOST_WRITES : 1)
                    .toList()) {
                boolean anew = fresh && freshMillisLeft > 0;
                long began = deadline.clock().nanos();
                fresh = profile(template, anew, byTool.computeIfAbsent(template.tool(), tool -> new ArrayList<>()));
                freshMillisLeft -= anew ? deadline.clock().millisSince(began) : 0;
            }
        }
        return new Traces(byTool);
    }

    /** Adds the entries of both calls, and tells whether the first had points that the second lacked. */
    private boolean profile(CallTemplate template, boolean fresh, List<TraceEntry> entries) {
        Planner planner = planners.get().sharing(0);
        Call first = planner.call(template);
        // A write with the same keys might be refused, and a read with other keys would miss a cache again.
        Call second = first.solo().writes() ? planner.call(template) : first.labelled(planner.label());
        Run run = runner.apply(planner.scenario(
                        Learner.NAME,
                        Step.Hold.NOWHERE,
                        Step.Send.of(first),
                        new Step.Await(),
                        Step.Hold.NOWHERE,
                        Step.Send.of(second))
                .starting(start -> start.cold(fresh)));
        if (run.history()
                .all(Event.Traced.class)
                .anyMatch(traced -> run.ledger()
                        .find(traced.call())
                        .filter(call -> traced.at() - LISTENING_NANOS > call.endedAt())
                        .isPresent())) {
            lingering.add(template.tool());
        }
        List<TraceEntry> cold = run.history().traceOf(first.label());
        List<TraceEntry> warm = run.history().traceOf(second.label());
        timersSeen |= Stream.of(cold, warm)
                .anyMatch(trace -> trace.stream().noneMatch(entry -> entry.kind() == TraceEntry.Kind.AT_REST));
        entries.addAll(cold);
        entries.addAll(warm);
        return !Traces.holdPoints(warm).containsAll(Traces.holdPoints(cold));
    }
}
