package dev.mcprace.scenario;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.catalog.Actions;
import dev.mcprace.history.Exchange;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.RequestId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One request of a scenario.
 *
 * @param id the id to send; null for the next unused one
 * @param params may hold {@code {dir}}, which each run fills in
 * @param references arguments to take from earlier replies, by JSON pointer into {@code params}
 */
public record Call(
        String label,
        int connection,
        @Nullable RequestId id,
        String method,
        ObjectNode params,
        Map<String, Reference> references,
        Solo solo) {
    /** The connection that the user's own operations travel on. */
    public static final int OPERATIONS = 100;

    /** When a client is tested: what its callers ask and get, as the driver tells it. */
    public static final int CALLERS = 0;

    /** When a client is tested: its connection to us. */
    public static final int WIRE = 1;

    /** A value in the reply to an earlier call. Ids that a server mints differ from run to run. */
    public record Reference(String call, String selector) {}

    /** What the call did when it ran alone: how long it took, whether its reply held its marker, whether it may write. */
    public record Solo(long millis, boolean reflects, boolean writes) {
        public static final Solo HARMLESS = new Solo(5, false, false);
    }

    public static Call plain(String label, int connection, String method, ObjectNode params) {
        return new Call(label, connection, null, method, params, Map.of(), Solo.HARMLESS);
    }

    public static List<String> labels(List<Call> calls) {
        return calls.stream().map(Call::label).toList();
    }

    public Call on(int other) {
        return new Call(
                label, method.equals(Exchange.OPERATION) ? OPERATIONS : other, id, method, params, references, solo);
    }

    public Call withId(@Nullable RequestId other) {
        return new Call(label, connection, other, method, params, references, solo);
    }

    public Call withParams(ObjectNode other) {
        return new Call(label, connection, id, method, other, references, solo);
    }

    public Call taking(long millis) {
        return new Call(
                label, connection, id, method, params, references, new Solo(millis, solo.reflects, solo.writes));
    }

    public Call labelled(String other) {
        return new Call(other, connection, id, method, params, references, solo);
    }

    /** With its label, and those that it refers to, changed alike. */
    public Call relabelled(UnaryOperator<String> change) {
        Map<String, Reference> moved = new LinkedHashMap<>();
        references.forEach((pointer, reference) ->
                moved.put(pointer, new Reference(change.apply(reference.call), reference.selector)));
        return new Call(change.apply(label), connection, id, method, params, moved, solo);
    }

    public Call withMeta(String key, Object value) {
        ObjectNode copy = params.deepCopy();
        copy.withObjectProperty("_meta").set(key, Json.tree(value));
        return withParams(copy);
    }

    public boolean callsTool() {
        return method.equals("tools/call");
    }

    public String subject() {
        return Exchange.subject(method, params);
    }

    /** Its subject, with the action that it asks for. */
    public String tool() {
        return Actions.label(subject(), params);
    }

    /** Those that are sent. One that stands where a value of a reply will go is not. */
    public Set<String> givenMarkers() {
        return Markers.in(
                Json.mapLeaves(params, (pointer, own) -> references.containsKey(pointer) ? Json.tree("") : own));
    }
}
