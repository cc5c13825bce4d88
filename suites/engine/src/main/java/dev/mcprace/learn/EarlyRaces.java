package dev.mcprace.learn;

import dev.mcprace.catalog.Policy;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.world.Clock;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Chooses the calls that are raced while learning goes on, and when. The first round comes as soon as a write works. Further
 * ones are for the writes that have since been seen to store a value in a file.
 */
final class EarlyRaces {
    /** With more tools than this, or after so long, waiting for the whole model costs more than a first one does. */
    private static final int FEW_TOOLS = 8;

    private static final long SLOW_LEARNING_MILLIS = 5000;

    /** A round has only so many tools of each kind, the simplest first. */
    private static final int TOOLS_IN_A_ROUND = 4;

    private final TriedCalls trials;
    private final Policy policy;
    private final boolean state;
    private final int tools;
    private final Clock clock;
    private final Set<String> raced = new HashSet<>();
    private long learningSince;

    EarlyRaces(TriedCalls trials, LearningOptions brief, int tools, Clock clock) {
        this.trials = trials;
        this.policy = brief.policy();
        this.state = brief.state();
        this.tools = tools;
        this.clock = clock;
        this.learningSince = clock.nanos();
    }

    /** How long learning has gone on since the last round. */
    long millisOfLearning() {
        return clock.millisSince(learningSince);
    }

    boolean due() {
        return (millisOfLearning() >= SLOW_LEARNING_MILLIS || (raced.isEmpty() && tools > FEW_TOOLS))
                && trials.templates.stream()
                        .anyMatch(call -> isNew(call) && !(state && Wording.seemsToRead(call, policy)));
    }

    private boolean isNew(CallTemplate call) {
        return call.callsTool()
                && call.accepted()
                && (raced.isEmpty()
                        || (state
                                && !raced.contains(call.key())
                                && call.bringsMarker()
                                && trials.changesFiles(call.tool())));
    }

    List<CallTemplate> calls() {
        Predicate<CallTemplate> reads = call -> Wording.seemsToRead(call, policy);
        List<CallTemplate> working = CallTemplate.byTool(trials.templates.stream()
                        .filter(call -> isNew(call) || (call.callsTool() && call.accepted() && reads.test(call)))
                        .toList())
                .stream()
                .map(own -> own.get(0))
                .sorted(Comparator.comparing((CallTemplate call) -> call.solo().writes() && !call.bringsMarker())
                        .thenComparing(CallTemplate::mayTakeSample)
                        .thenComparingInt(CallTemplate::depth))
                .toList();
        return Stream.of(
                        trials.templates.stream().filter(call -> !call.callsTool()),
                        working.stream().filter(reads.negate()).limit(TOOLS_IN_A_ROUND),
                        working.stream()
                                .filter(reads)
                                .sorted(Comparator.comparing((CallTemplate call) -> !call.keyless())
                                        .thenComparingInt(call -> -call.replyBytes()))
                                .limit(TOOLS_IN_A_ROUND))
                .flatMap(some -> some)
                .toList();
    }

    void done(List<CallTemplate> calls) {
        calls.forEach(call -> raced.add(call.key()));
        learningSince = clock.nanos();
    }
}
