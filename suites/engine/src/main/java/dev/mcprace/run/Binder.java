package dev.mcprace.run;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcprace.base.Json;
import dev.mcprace.catalog.Policy;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Ledger;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.ReplyValues;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Payload;
import dev.mcprace.world.TargetSpec;
import java.util.Optional;

/** Fills in what a scenario leaves open until it runs: the scratch folder, and values from earlier replies. */
final class Binder {
    private static final int NOBODYS_NUMBER = 2_000_000_011;

    private final String dir;
    private final boolean realState;

    Binder(String dir, boolean realState) {
        this.dir = dir;
        this.realState = realState;
    }

    ObjectNode params(Call call, Ledger ledger) {
        if (call.references().isEmpty() && !Json.anyText(call.params(), text -> text.contains(TargetSpec.DIR))) {
            return call.params();
        }
        return (ObjectNode) Json.mapLeaves(call.params(), (pointer, leaf) -> {
            Call.Reference reference =
                    mayComeFromReply(call, pointer) ? call.references().get(pointer) : null;
            JsonNode value = reference == null
                    ? leaf
                    : resolve(reference, ledger)
                            .flatMap(found -> ReplyValues.convert(found, leaf))
                            .orElse(realState && call.solo().writes() ? nobodys(leaf) : leaf);
            return value.isTextual() && value.asText().contains(TargetSpec.DIR)
                    ? TextNode.valueOf(value.asText().replace(TargetSpec.DIR, dir))
                    : value;
        });
    }

    /** Consent and the policy have judged a command, a URL or a tool's name as it is written, so no reply may change it. */
    private static boolean mayComeFromReply(Call call, String pointer) {
        return pointer.startsWith("/arguments/") || (call.connection() != Call.OPERATIONS && !call.callsTool());
    }

    /** The thing to act on was not created, and the value that was drawn in its place could be the id of a real one. */
    private static JsonNode nobodys(JsonNode drawn) {
        return drawn.isNumber()
                ? Json.tree(NOBODYS_NUMBER)
                : Markers.in(drawn).isEmpty() ? TextNode.valueOf(Integer.toString(NOBODYS_NUMBER)) : drawn;
    }

    private Optional<JsonNode> resolve(Call.Reference reference, Ledger ledger) {
        return ledger.find(reference.call())
                // What a read returns has many forms, while a value from a refused write could name a stranger's
                // record.
                .filter(exchange -> exchange.accepted()
                        || (!realState
                                && exchange.reply()
                                        .filter(Payload::flaggedAsError)
                                        .isEmpty()))
                .flatMap(Exchange::reply)
                .map(reply -> ReplyValues.find(reply, reference.selector()))
                .filter(value -> Policy.mayReuse(value.asText().replace(dir, TargetSpec.DIR)));
    }
}
