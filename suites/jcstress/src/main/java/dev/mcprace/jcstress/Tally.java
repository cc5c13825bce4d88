package dev.mcprace.jcstress;

import dev.mcprace.check.Rule;
import dev.mcprace.jcstress.adapters.BrokenTwin;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** How often each outcome of one test was seen on one adapter. */
record Tally(String adapter, String test, Map<String, Long> outcomes) {
    long samples() {
        return outcomes.values().stream().mapToLong(Long::longValue).sum();
    }

    boolean twin() {
        return adapter.equals(BrokenTwin.class.getName());
    }

    String name() {
        return adapter.replaceAll(".*[.$]", "") + " " + test;
    }

    /** The outcomes that break a rule. */
    Map<String, Rule> broken() {
        Map<String, Rule> broken = new TreeMap<>();
        outcomes.keySet().stream()
                .filter(outcome -> !outcome.startsWith(Subject.OK))
                .forEach(outcome -> broken.put(
                        outcome, outcome.equals(ConcurrentSends.LATE) ? Rule.LATE_REFUSAL : Rule.FORBIDDEN_OUTCOME));
        return broken;
    }

    /** Why this tally proves nothing, if it does not. jcstress itself exits 0 when a test did not run. */
    Optional<String> doubt() {
        if (samples() == 0) {
            return Optional.of(name() + " did not run. jcstress needs 2 cores; see jcstress.log.");
        }
        return twin() && broken().isEmpty()
                ? Optional.of(test + " did not catch its broken twin, so its passes mean little here.")
                : Optional.empty();
    }
}
