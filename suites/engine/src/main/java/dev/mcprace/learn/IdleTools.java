package dev.mcprace.learn;

import dev.mcprace.base.Text;
import dev.mcprace.catalog.Policy;
import dev.mcprace.catalog.Tool;
import dev.mcprace.model.CallTemplate;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** What to say of the tools whose calls were accepted, and were not seen to do anything. */
record IdleTools(List<Tool> tools, TriedCalls trials, SoloCalls soloCalls, Policy policy) {
    /** A hint for each tool whose every reply reads like a refusal, though nothing shows that it is one. */
    List<String> suspectedRefusals(Predicate<String> idle) {
        return tools.stream()
                .filter(tool -> !trials.refused(tool)
                        && trials.complaining(tool).containsAll(trials.accepted(tool))
                        && idle.test(trials.accepted(tool).get(0).key()))
                .limit(8)
                .map(
                        tool -> "Every reply of " + tool.label() + " reads like a refusal: "
                                + Text.clip(
                                        soloCalls
                                                .complaint(trials.accepted(tool)
                                                        .get(0)
                                                        .key())
                                                .orElse(""),
                                        120)
                                + ". If it is one, match it with 'failed' in mcprace.yaml, and give arguments that work under 'values'.")
                .toList();
    }

    /**
     * Whether its tool is declared as a write, or reads like one or like a refusal. If not, a call that changes nothing is
     * taken to read. So words can hold back a pass, and still fail no run.
     */
    boolean meantToWrite(CallTemplate idle) {
        return tools.stream()
                .filter(idle::calls)
                .anyMatch(tool -> policy.declaresWrite(tool)
                        || trials.complaining(tool).containsAll(trials.accepted(tool))
                        || soloCalls.onlyComplains(idle.key())
                        || Wording.seemsToWrite(tool)
                        || (swallowsText(idle) && !Wording.namedLikeARead(tool) && !showsASample(tool, idle)));
    }

    /** It takes our text, and nothing in its reply comes of it. */
    private static boolean swallowsText(CallTemplate call) {
        return call.bringsMarker() && !call.solo().reflects() && !call.repliesVary();
    }

    /** It has much more to say of a file that exists than of one that we made up. */
    private boolean showsASample(Tool tool, CallTemplate idle) {
        return !idle.namesSample()
                && trials.accepted(tool).stream()
                        .anyMatch(call -> call.namesSample() && call.replyBytes() > 2 * idle.replyBytes());
    }

    /** The tools none of whose calls had an effect, each with its last complaint. */
    Map<String, String> idleWrites(List<CallTemplate> unproved, Predicate<String> idle, Predicate<String> watched) {
        Map<String, String> writes = new TreeMap<>();
        for (Tool tool : tools) {
            unproved.stream()
                    .filter(call -> call.calls(tool)
                            && meantToWrite(call)
                            && trials.accepted(tool).stream()
                                    .map(CallTemplate::key)
                                    .allMatch(idle))
                    .findFirst()
                    .ifPresent(call -> writes.put(
                            call.tool(),
                            !watched.test(call.key())
                                    ? Obstacles.OUT_OF_TIME
                                    : trials.complaining(tool).contains(call.without(CallTemplate.Trait.QUIET))
                                                    || soloCalls.onlyComplains(call.key())
                                            ? Text.clip(
                                                    soloCalls
                                                            .complaint(call.key())
                                                            .orElse(""),
                                                    120)
                                            : ""));
        }
        return writes;
    }
}
