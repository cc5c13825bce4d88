package dev.mcprace.model;

import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What the user knows and no generator can guess.
 *
 * @param examples in the order in which they can be made
 * @param notes why some of what was given is not used
 */
public record Cases(
        List<Example> examples, List<Written> scenarios, List<Step.Invariant> invariants, List<String> notes) {
    public static final Cases NONE = new Cases(List.of(), List.of(), List.of(), List.of());

    /**
     * A call that is known to work. Its references lead to earlier examples.
     *
     * @param where its file and line
     * @param after the labels of earlier examples that it may need
     * @param recorded whether it only happened, so that it may need none of those, and nobody has vouched for its tool
     */
    public record Example(String where, Call call, List<String> after, boolean recorded) {}

    /** A scenario of the user's, with no revision and no oracle yet. */
    public record Written(
            String name, String where, boolean cold, List<Step> setUp, List<Step> together, List<Step> then) {

        /** Its calls are examples too, or their replies would never be learned. */
        public List<Example> examples() {
            List<Example> all = new ArrayList<>();
            List<String> earlier = new ArrayList<>();
            for (Call call : Step.calls(setUp)) {
                all.add(new Example(where, call, List.copyOf(earlier), false));
                earlier.add(call.label());
            }
            Step.calls(together).forEach(call -> all.add(new Example(where, call, earlier, false)));
            Step.calls(then).forEach(call -> all.add(new Example(where, call, List.of(), false)));
            return all.stream().filter(example -> example.call.callsTool()).toList();
        }
    }

    /** Those that are given as such, and the calls of the scenarios. */
    public List<Example> allExamples() {
        return both(
                examples,
                scenarios.stream()
                        .flatMap(written -> written.examples().stream())
                        .toList());
    }

    public Cases plus(Cases more) {
        return new Cases(
                both(examples, more.examples),
                both(scenarios, more.scenarios),
                both(invariants, more.invariants),
                both(notes, more.notes));
    }

    private static <T> List<T> both(List<T> one, List<T> other) {
        return Stream.concat(one.stream(), other.stream()).toList();
    }
}
