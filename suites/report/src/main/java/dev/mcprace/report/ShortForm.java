package dev.mcprace.report;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.check.Evidence;
import dev.mcprace.check.Rule;
import dev.mcprace.confirm.Counterexample;
import dev.mcprace.history.Exchange;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Connections;
import dev.mcprace.scenario.NamedFault;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A finding's scenario as a user would write it in {@code mcprace.yaml}, to keep as a regression test. */
final class ShortForm {
    private static final Pattern PLAIN =
            Pattern.compile("(?!(?i:y|n|yes|no|on|off|true|false|null)$)[A-Za-z_][\\w/-]*");
    private static final Pattern SELECTOR = Pattern.compile("((?:/[^./{}#~]+)*)(?:#([0-3]))?");

    private final Scenario scenario;
    private final Evidence evidence;
    private final MarkerNames names;
    private final List<String> lines = new ArrayList<>();
    private boolean expressible = true;

    private ShortForm(Evidence evidence) {
        this.evidence = evidence;
        this.scenario = evidence.scenario();
        this.names = new MarkerNames(evidence);
    }

    /** Empty if it needs more than calls and named faults, as a kill or a request that is cut in two does. */
    static Optional<String> of(String name, Counterexample counterexample) {
        Evidence evidence = counterexample.evidence();
        Scenario scenario = evidence.scenario();
        if (scenario.burst().isEmpty()
                || scenario.start().twoProcesses()
                || scenario.start().roots()
                || !(scenario.oracle() == Oracle.REPLIES || scenario.oracle().comparesRuns())
                || (scenario.writes() && scenario.burst().size() > 4)) {
            return Optional.empty();
        }
        ShortForm form = new ShortForm(evidence);
        form.write(name);
        if (counterexample.suspicion().rule() == Rule.BROKEN_INVARIANT) {
            form.lines.add("# It needs your invariants too.");
        }
        return Optional.of(String.join("\n", form.lines) + "\n").filter(text -> form.expressible);
    }

    private void write(String name) {
        lines.addAll(List.of(
                "# Add this to mcprace.yaml, under its 'scenarios' if it has some, and every run tests it.",
                "scenarios:",
                "  " + name + ":"));
        if (scenario.start().cold()) {
            lines.add("    cold: true");
        }
        part("setup", scenario.setUp());
        part("together", scenario.overlap());
        part("then", scenario.observation());
    }

    private void part(String key, List<Step> steps) {
        List<ObjectNode> items = new ArrayList<>();
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            List<Call> before = Step.calls(steps.subList(0, i));
            if (step instanceof Step.Send send) {
                expressible &= !send.awkward() && send.packing() == Step.Packing.SEPARATE;
                send.calls().forEach(call -> items.add(call(call)));
            } else if (step instanceof Step.Pause pause && key.equals("together") && pause.millis() > 0) {
                items.add(Json.object("pause", pause.millis() + "ms"));
            } else if (step.disturbs()) {
                Call last = (before.isEmpty() ? scenario.burst() : before).get(Math.max(0, before.size() - 1));
                Optional<NamedFault> fault = Stream.of(NamedFault.values())
                        .filter(named -> named.on(last).equals(step)
                                || (named == NamedFault.FREEZE && step instanceof Step.Freeze))
                        .findFirst();
                expressible &= fault.isPresent() && !key.equals("setup");
                fault.ifPresent(named -> items.add(Json.object("fault", named.toString())));
            } else {
                // A wait between the calls of a race would be lost.
                expressible &= !key.equals("together")
                        || step instanceof Step.Hold
                        || Step.calls(steps.subList(i, steps.size())).isEmpty();
            }
        }
        if (!items.isEmpty()) {
            lines.add("    " + key + ":");
            items.forEach(item -> lines.add("      - " + flow(item)));
        }
    }

    private ObjectNode call(Call call) {
        boolean tool = call.callsTool();
        expressible &= tool
                ? !Exchange.isProtocol(call.subject()) && !call.params().has("task")
                : call.method().matches("ping|.*/(list|read|get)")
                        && !call.method().startsWith("tasks");
        JsonNode params = Json.mapLeaves(
                call.params().deepCopy().without("_meta"),
                (pointer, value) -> call.references().containsKey(pointer)
                        ? Json.tree(reference(requireNonNull(call.references().get(pointer))))
                        : value.isTextual()
                                ? Json.tree(Markers.PATTERN
                                        .matcher(value.asText())
                                        .replaceAll(match -> "{marker:" + names.named(match.group()) + "}"))
                                : value);
        ObjectNode item = tool ? Json.object("tool", params.path("name")) : Json.object("method", call.method());
        JsonNode arguments = tool ? params.path("arguments") : params;
        if (!arguments.isEmpty()) {
            item.set(tool ? "arguments" : "params", arguments);
        }
        if (scenario.calls().stream()
                .flatMap(other -> other.references().values().stream())
                .anyMatch(reference -> reference.call().equals(call.label()))) {
            item.put("as", scenario.nameOf(call.label()));
        }
        if (call.id() != null) {
            item.set("id", call.id().json());
        }
        int connection = call.connection();
        if (Connections.isUsers(connection)) {
            item.put("by", evidence.caller(connection));
        } else if (Connections.replicaOf(connection) > 0) {
            item.put("replica", Connections.replicaOf(connection) + 1);
        } else if (connection > 0) {
            expressible &= connection < 8;
            item.put("client", connection + 1);
        }
        return item;
    }

    private String reference(Call.Reference reference) {
        Matcher parts = SELECTOR.matcher(reference.selector());
        expressible &= parts.matches() && scenario.call(reference.call()).isPresent();
        return !parts.matches()
                ? ""
                : "{" + scenario.nameOf(reference.call()) + parts.group(1).replace('/', '.')
                        + (parts.group(2) == null ? "" : "#" + (Integer.parseInt(parts.group(2)) + 1)) + "}";
    }

    /** Whatever is no plain word is written as JSON, which YAML reads. */
    static String flow(JsonNode value) {
        if (value.isObject()) {
            return value.propertyStream()
                    .map(field -> flow(Json.tree(field.getKey())) + ": " + flow(field.getValue()))
                    .collect(joining(", ", "{", "}"));
        }
        if (value.isArray()) {
            return value.valueStream().map(ShortForm::flow).collect(joining(", ", "[", "]"));
        }
        return value.isTextual() && PLAIN.matcher(value.asText()).matches()
                ? value.asText()
                : Lines.inert(value.toString());
    }
}
