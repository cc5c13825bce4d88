package dev.mcprace.check;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.catalog.Hints;
import dev.mcprace.catalog.ModelMapping;
import dev.mcprace.history.Exchange;
import dev.mcprace.linearizability.Checker;
import dev.mcprace.linearizability.Operation;
import dev.mcprace.linearizability.Result;
import dev.mcprace.scenario.Need;
import dev.mcprace.wire.Message;
import dev.mcprace.wire.Payload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A long history against the model that the user has mapped the tools onto. */
public final class ModelCheck implements Check {
    private static final Duration BUDGET = Duration.ofSeconds(3);
    private static final int SHOWN = 4;

    @Override
    public Stream<Suspicion> inspect(Evidence evidence) {
        ModelMapping mapping = evidence.profiles().hints().model();
        if (mapping == null || !evidence.scenario().has(Need.MODEL)) {
            return Stream.empty();
        }
        Map<Operation, Exchange> operations = operations(evidence, mapping);
        return Checker.check(mapping.model(), List.copyOf(operations.keySet()), BUDGET).counterexample().stream()
                .map(found -> Suspicion.of(
                                Rule.MODEL_VIOLATED,
                                Proof.FRAMES,
                                "The history is not that of a " + mapping.name() + ".",
                                requireNonNull(operations.get(found.stuck())))
                        .explained(explain(found)));
    }

    public static List<String> explain(Result.Counterexample found) {
        List<Operation> order = found.legalOrder();
        List<String> lines = new ArrayList<>(List.of("The longest legal order has "
                + Text.count(order.size(), "operation") + (order.isEmpty() ? "." : ", and ends in:")));
        order.stream()
                .skip(Math.max(0, order.size() - SHOWN))
                .forEach(operation -> lines.add("  " + Text.clip(operation.toString(), 150)));
        lines.add("The state is then " + Text.clip(found.state().toString(), 150) + ", and this cannot follow:");
        lines.add("  " + Text.clip(found.stuck().toString(), 150));
        return lines;
    }

    /** A call that said "busy" had no effect and is left out; any other failure has an unknown outcome. */
    public static Map<Operation, Exchange> operations(Evidence evidence, ModelMapping mapping) {
        Hints hints = evidence.profiles().hints();
        Map<Operation, Exchange> operations = new LinkedHashMap<>();
        for (Exchange exchange :
                evidence.exchanges(Cast.labels(evidence.scenario().calls()))) {
            Optional<Message> reply = exchange.reply();
            if (reply.filter(hints::isFailure).filter(hints::isBusy).isPresent()) {
                continue;
            }
            mapping.operations().forEach((name, mapped) -> {
                JsonNode arguments = exchange.request().params().path("arguments");
                if (!mapped.tool().equals(exchange.subject())
                        || !mapped.arguments()
                                .propertyStream()
                                .allMatch(fixed -> fixed.getValue().equals(arguments.get(fixed.getKey())))) {
                    return;
                }
                Object value = plain(arguments.path(mapped.value()));
                Optional<JsonNode> output = reply.filter(message -> !hints.isFailure(message))
                        .map(message -> Payload.of(message).at(mapped.result()))
                        .or(() -> reply.filter(message -> name.matches("get|read|dequeue")
                                        && (Payload.saysAbsent(message)
                                                || Payload.describe(message).contains("empty")))
                                .map(message -> NullNode.getInstance()));
                operations.put(
                        new Operation(
                                name,
                                plain(arguments.path(mapped.key())),
                                name.equals("cas") ? List.of(plain(arguments.path(mapped.expected())), value) : value,
                                output.map(ModelCheck::scalarInText)
                                        .map(ModelCheck::plain)
                                        .orElse(Operation.NIL),
                                exchange.sentAt(),
                                output.isPresent() ? exchange.endedAt() : Operation.NEVER),
                        exchange);
            });
        }
        return operations;
    }

    private static JsonNode scalarInText(JsonNode output) {
        JsonNode parsed = output.isTextual() ? Json.parse(output.asText()) : output;
        return output.isTextual() && output.asText().isEmpty()
                ? NullNode.getInstance()
                : parsed.isMissingNode() ? output : parsed;
    }

    /** JSON as the values that models compare. */
    public static Object plain(JsonNode value) {
        if (value.isNull() || value.isMissingNode()) {
            return Operation.NIL;
        }
        if (value.isArray()) {
            return value.valueStream().map(ModelCheck::plain).toList();
        }
        if (value.isNumber()) {
            return value.canConvertToExactIntegral() && value.canConvertToLong()
                    ? (Object) value.longValue()
                    : value.decimalValue().stripTrailingZeros();
        }
        return value.isBoolean() ? value.booleanValue() : value.isTextual() ? value.asText() : value;
    }
}
