package dev.mcprace.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Outcome;
import dev.mcprace.linearizability.Checker;
import dev.mcprace.linearizability.Operation;
import dev.mcprace.linearizability.Result;
import dev.mcprace.model.Hints;
import dev.mcprace.model.ModelMapping;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.wire.Markers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A long history against the model that the user has mapped the tools onto. */
public final class ModelCheck implements Check {
    private static final Duration BUDGET = Duration.ofSeconds(3);
    private static final int SHOWN = 4;

    @Override
    public Judgement judge(Evidence evidence) {
        ModelMapping mapping = evidence.profiles().hints().model();
        if (mapping == null || evidence.scenario().oracle() != Oracle.MODEL) {
            return Judgement.HOLDS;
        }
        Map<Exchange, Operation> operations = operations(evidence, mapping);
        Result result = Checker.check(mapping.model(), List.copyOf(operations.values()), BUDGET);
        if (result.answer() == Result.Answer.UNKNOWN) {
            return Judgement.unknown("the search for a legal order took more than " + Text.seconds(BUDGET.toMillis()));
        }
        return Judgement.of(result.counterexample().stream()
                .map(found -> Suspicion.of(
                                Rule.MODEL_VIOLATED,
                                Proof.FRAMES,
                                "The history is not that of a " + mapping.name() + ".",
                                operations.keySet().stream()
                                        .filter(call -> found.stuck().equals(operations.get(call)))
                                        .limit(1)
                                        .toList())
                        .explained(explain(found))));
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

    /** A call that was refused as busy is left out. A known refusal of a read says that nothing is there. */
    public static Map<Exchange, Operation> operations(Evidence evidence, ModelMapping mapping) {
        Hints hints = evidence.profiles().hints();
        // By call, since two calls can be equal operations down to their times.
        Map<Exchange, Operation> operations = new LinkedHashMap<>();
        for (Exchange exchange :
                evidence.exchanges(Call.labels(evidence.scenario().calls()))) {
            if (hints.isBusy(exchange)) {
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
                Optional<JsonNode> output = output(exchange, name, mapped, hints);
                operations.put(
                        exchange,
                        new Operation(
                                name,
                                plain(arguments.path(mapped.key())),
                                name.equals("cas") ? List.of(plain(arguments.path(mapped.expected())), value) : value,
                                output.map(ModelCheck::plain).orElse(Operation.NIL),
                                exchange.sentAt(),
                                output.isPresent() ? exchange.endedAt() : Operation.NEVER));
            });
        }
        return operations;
    }

    /** Empty if the outcome is unknown. We write only markers and numbers, so any other text says that nothing is there. */
    private static Optional<JsonNode> output(Exchange call, String operation, ModelMapping.Mapped mapped, Hints hints) {
        boolean reads = operation.matches("get|read|dequeue");
        if (!call.accepted()) {
            return Optional.<JsonNode>of(NullNode.getInstance())
                    .filter(nothing -> reads && call.outcome() == Outcome.NO_EFFECT);
        }
        JsonNode value =
                scalarInText(hints.masked(call.reply().orElseThrow().payload()).at(mapped.result()));
        return Optional.of(reads && value.isTextual() && Markers.in(value).isEmpty() ? NullNode.getInstance() : value);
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
