package dev.mcprace.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.catalog.Schemas;
import dev.mcprace.history.Delivery;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Outcome;
import dev.mcprace.model.Profiles;
import dev.mcprace.model.Shapes;
import dev.mcprace.scenario.Call;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Message;
import dev.mcprace.wire.Revision;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Whose reply is this? In real cross-talk the id is right and the content is wrong, so the content has to tell. */
final class OwnershipCheck implements Check.OfFrames {
    private static final Map<String, String> REQUIRED_FIELD = Map.of(
            "tools/call",
            "content",
            "tools/list",
            "tools",
            "resources/list",
            "resources",
            "resources/templates/list",
            "resourceTemplates",
            "resources/read",
            "contents",
            "prompts/list",
            "prompts",
            "prompts/get",
            "messages",
            "initialize",
            "protocolVersion",
            "server/discover",
            "supportedVersions");

    @Override
    public Stream<Suspicion> inspect(Evidence evidence) {
        List<Call> calls = evidence.scenario().calls();
        Set<String> reflecting = calls.stream()
                .filter(call -> call.solo().reflects())
                .map(Call::label)
                .collect(Collectors.toSet());
        String firstKind = calls.isEmpty()
                ? ""
                : Profiles.key(calls.get(0).method(), calls.get(0).params());
        // A reply can only have another tool's shape where there is another tool.
        boolean severalKinds = calls.stream()
                .anyMatch(call -> !Profiles.key(call.method(), call.params()).equals(firstKind));
        return evidence.ledger().deliveries().stream().mapMulti((delivery, found) -> {
            Exchange exchange = delivery.exchange();
            Message reply = delivery.response();
            if (exchange == null
                    || delivery.kind() != Delivery.Kind.PROPER
                    || reply.defect().isPresent()
                    || reply.interim(exchange.request())
                    || evidence.ledger().ambiguous(exchange)) {
                return;
            }
            byMethod(exchange, reply, evidence)
                    .or(() -> reflecting.contains(exchange.call())
                            ? byMarker(exchange, reply, evidence)
                            : Optional.empty())
                    .or(() -> byOutputSchema(exchange, reply, evidence))
                    .or(() -> severalKinds ? byLearnedShape(exchange, reply, evidence) : Optional.empty())
                    .ifPresent(found);
        });
    }

    private static Optional<Suspicion> byMethod(Exchange exchange, Message reply, Evidence evidence) {
        String method = exchange.request().method();
        String field = REQUIRED_FIELD.get(method);
        if (reply.isError()
                || (field == null ? !method.equals("ping") : reply.result().has(field))) {
            return Optional.empty();
        }
        Optional<Suspicion> crossed = evidence.neighbours(exchange)
                .filter(other -> reply.result()
                        .has(REQUIRED_FIELD.getOrDefault(other.request().method(), "")))
                .min(Comparator.comparing(other -> Collections.disjoint(other.markers(), Markers.in(reply.json()))))
                .map(owner -> crossed(
                        exchange,
                        owner,
                        Proof.FRAMES,
                        "It has the form of a " + owner.request().method() + " result."));
        return crossed.isPresent() || field == null
                ? crossed
                : Optional.of(Suspicion.of(
                        Rule.MALFORMED_RESULT,
                        Proof.FRAMES,
                        "The result of " + exchange.subject() + " has no '" + field + "'.",
                        exchange));
    }

    private static Optional<Suspicion> byMarker(Exchange exchange, Message reply, Evidence evidence) {
        Set<String> returned = Markers.in(reply.body());
        if (returned.isEmpty() || !Collections.disjoint(returned, exchange.markers())) {
            return Optional.empty();
        }
        Optional<JsonNode> shape = evidence.profiles().shapeOf(reply);
        return evidence.neighbours(exchange)
                .filter(other ->
                        !Collections.disjoint(returned, other.markers()) && !writeOneRecord(exchange, other, evidence))
                // "Busy with X" rightly names a neighbour. Only a neighbour's or the call's own usual reply counts.
                .filter(other -> shape.map(form -> evidence.profiles().fits(other.request(), form)
                                || evidence.profiles().fits(exchange.request(), form))
                        .orElseGet(() -> !Collections.disjoint(
                                returned,
                                Markers.in(other.request().params().path("name").asText()))))
                .findFirst()
                .map(owner -> crossed(
                        exchange,
                        owner,
                        Proof.MARKER,
                        "It holds that call's marker "
                                + returned.stream()
                                        .filter(owner.markers()::contains)
                                        .findFirst()
                                        .orElseThrow()
                                + " and not its own, which it always echoed when called alone."));
    }

    /** A write may reply with the record as it is by then, which the other has changed. The state check judges that. */
    private static boolean writeOneRecord(Exchange one, Exchange other, Evidence evidence) {
        JsonNode theirs = other.request().params().path("arguments");
        return evidence.scenario().calls().stream()
                        .filter(call ->
                                call.label().equals(one.call()) || call.label().equals(other.call()))
                        .allMatch(call -> call.solo().writes())
                && Json.leaves(one.request().params().path("arguments")).entrySet().stream()
                        .anyMatch(argument -> !argument.getValue().isBoolean()
                                && argument.getValue().equals(theirs.at(argument.getKey())));
    }

    private static Optional<Suspicion> byOutputSchema(Exchange exchange, Message reply, Evidence evidence) {
        JsonNode schema = evidence.profiles().toolOf(exchange.request()).outputSchema();
        if (!schema.isObject()
                || evidence.profiles().hints().isFailure(reply)
                || !evidence.ledger()
                        .connection(exchange.connection())
                        .revision()
                        .atLeast(Revision.V2025_06_18)) {
            return Optional.empty();
        }
        JsonNode structured = reply.result().path("structuredContent");
        List<Schemas.Violation> violations = structured.isMissingNode()
                ? !exchange.accepted()
                        ? List.of()
                        : List.of(new Schemas.Violation("required", "there is no structuredContent"))
                : Schemas.validate(schema, structured).orElse(List.of());
        // Regular expressions and formats mean slightly different things to each validator.
        if (violations.isEmpty()
                || violations.stream().anyMatch(violation -> violation.keyword().matches("pattern.*|format"))) {
            return Optional.empty();
        }
        String why = "It does not fit the outputSchema of " + exchange.subject() + ": "
                + Text.clip(violations.get(0).text(), 120) + ".";
        Optional<JsonNode> shape = evidence.profiles()
                .shapeOf(reply)
                .filter(form -> !evidence.profiles().fits(exchange.request(), form));
        return evidence.neighbours(exchange)
                .filter(other -> shape.isPresent()
                        && (evidence.profiles().fits(other.request(), shape.get())
                                || (!structured.isMissingNode()
                                        && Schemas.accepts(
                                                evidence.profiles()
                                                        .toolOf(other.request())
                                                        .outputSchema(),
                                                structured))))
                .findFirst()
                .map(owner -> crossed(exchange, owner, Proof.FRAMES, why))
                .or(() -> Optional.of(Suspicion.of(
                                Rule.OUTPUT_SCHEMA,
                                Proof.FRAMES,
                                "The result of " + exchange.subject() + " breaks its own schema.",
                                exchange)
                        .explained(List.of(why))));
    }

    private static Optional<Suspicion> byLearnedShape(Exchange exchange, Message reply, Evidence evidence) {
        Profiles profiles = evidence.profiles();
        if (!profiles.knowsShapeOf(exchange.request())) {
            return Optional.empty();
        }
        return evidence.profiles()
                .shapeOf(reply)
                .filter(shape -> !profiles.fits(exchange.request(), shape))
                .flatMap(shape -> evidence.neighbours(exchange)
                        .filter(other -> profiles.fits(other.request(), shape)
                                && profiles.classify(other.request(), reply) == Outcome.OK
                                && !gotAnotherOfItsOwn(other, shape, profiles))
                        .findFirst())
                .map(owner -> crossed(
                        exchange,
                        owner,
                        Proof.INFERRED,
                        "It has the shape that " + owner.subject() + " returns, and none that " + exchange.subject()
                                + " returned when called alone."));
    }

    /** A call has one reply, so if it got one of its own of another shape, this one was not its. */
    private static boolean gotAnotherOfItsOwn(Exchange owner, JsonNode stray, Profiles profiles) {
        return owner.reply()
                .flatMap(profiles::shapeOf)
                .filter(own -> profiles.fits(owner.request(), own) && !Shapes.compatible(own, stray))
                .isPresent();
    }

    private static Suspicion crossed(Exchange victim, Exchange owner, Proof proof, String why) {
        String whose = victim.connection() != owner.connection()
                ? "another client's call to "
                : victim.subject().equals(owner.subject()) ? "another call to " : "a call to ";
        return Suspicion.of(
                        Rule.WRONG_CALLER,
                        proof,
                        "A call to " + victim.subject() + " got the reply of " + whose + owner.subject() + ".",
                        victim,
                        owner)
                .explained(List.of(why));
    }
}
