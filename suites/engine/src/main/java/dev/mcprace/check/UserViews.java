package dev.mcprace.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.history.Exchange;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Connections;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Whether a run has seen anything that is one user's alone. If not, its identity checks had nothing to go by. */
public final class UserViews {
    private boolean compared;
    private boolean differForEqualCalls;
    private boolean differForOwnKeys;
    private boolean writesAreShared;

    public void add(Evidence evidence) {
        if (evidence.scenario().oracle() != Oracle.IDENTITIES || differForEqualCalls) {
            return;
        }
        SoloViews views = new SoloViews(evidence);
        List<Exchange> alone = evidence
                .exchanges(Call.labels(Step.calls(evidence.scenario().setUp())))
                .stream()
                .filter(call ->
                        Connections.isUsers(call.connection()) && call.reply().isPresent())
                .toList();
        for (Exchange call : alone) {
            Set<String> told =
                    new HashSet<>(Markers.in(call.reply().orElseThrow().body().toString()));
            told.removeAll(call.markers());
            for (Exchange other : alone) {
                if (Connections.userOf(other.connection()) != Connections.userOf(call.connection())) {
                    compare(call, told, other, views);
                }
            }
        }
    }

    private void compare(Exchange call, Set<String> told, Exchange other, SoloViews views) {
        writesAreShared |= !Collections.disjoint(told, other.markers());
        if (call.subject().equals(other.subject())) {
            compared = true;
            boolean differ = !views.known(other.connection()).containsAll(told)
                    || !views.own(call.connection(), other.connection(), call).isEmpty();
            boolean equal = asked(call).equals(asked(other));
            differForEqualCalls |= differ && equal && other.sentAt() > call.sentAt();
            differForOwnKeys |= differ && !equal;
        }
    }

    private static JsonNode asked(Exchange call) {
        return call.request().params() instanceof ObjectNode params
                ? params.deepCopy().without("_meta")
                : call.request().params();
    }

    public boolean compared() {
        return compared;
    }

    /** Each user reads their own record by its key in a shared store too, so that counts only if none was seen shared. */
    public boolean differ() {
        return differForEqualCalls || (differForOwnKeys && !writesAreShared);
    }
}
