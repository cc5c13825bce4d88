package dev.mcprace.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Jq;
import dev.mcprace.base.Json;
import dev.mcprace.base.SetupException;
import dev.mcprace.campaign.Settings;
import dev.mcprace.catalog.Catalog;
import dev.mcprace.config.YamlDocument.Value;
import dev.mcprace.model.Cases;
import dev.mcprace.report.SecretFinder;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.NamedFault;
import dev.mcprace.scenario.Step;
import dev.mcprace.world.Secret;
import dev.mcprace.world.TargetSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The keys {@code examples}, {@code scenarios} and {@code invariants}, checked against the server's tools. */
public record CasesFile(Value root, Catalog catalog, Settings settings) {
    public static final List<String> KEYS = List.of("examples", "scenarios", "invariants");

    private static final int MOST_WRITES_TOGETHER = 4;

    /** The secret arguments of a document's calls, {@code values} and {@code operations}. */
    public static List<Secret> secretsOf(Value root) {
        // A code such as 007 is sent as it is typed, where only a text will do.
        JsonNode typed = Json.mapLeaves(
                root.json,
                (pointer, leaf) -> leaf.isNumber() ? Json.tree(root.at(pointer).text()) : leaf);
        SecretFinder finder = new SecretFinder("cases");
        for (JsonNode document : List.of(typed, root.json)) {
            KEYS.forEach(key -> finder.inCalls(document.path(key)));
            finder.inArguments(document.path("values"));
            document.path("operations").forEach(finder::inArguments);
        }
        return finder.found();
    }

    public Cases read() {
        List<String> notes = new ArrayList<>();
        CallReader reader = new CallReader(catalog, settings, "e");
        List<Cases.Example> examples = new ArrayList<>();
        unlessWaived(
                "The examples from " + root.get("examples").where() + " on",
                notes,
                () -> root.get("examples").items().forEach(entry -> {
                    if (entry.get("method").present()) {
                        throw entry.problem("an example needs a 'tool'");
                    }
                    examples.add(new Cases.Example(entry.where(), reader.read(entry), List.of(), false));
                    reader.answered();
                }));
        List<Cases.Written> scenarios = new ArrayList<>();
        root.get("scenarios")
                .entries(List.of())
                .forEach((name, entry) ->
                        unlessWaived("The scenario '" + name + "'", notes, () -> scenarios.add(scenario(name, entry))));
        List<Step.Invariant> invariants = new ArrayList<>();
        root.get("invariants")
                .entries(List.of())
                .forEach((name, entry) -> unlessWaived(
                        "The invariant '" + name + "'", notes, () -> invariants.add(invariant(name, entry))));
        return new Cases(examples, scenarios, invariants, notes);
    }

    private static void unlessWaived(String what, List<String> notes, Runnable reading) {
        try {
            reading.run();
        } catch (CallReader.Waived e) {
            notes.add(what + " did not run: " + e.getMessage() + ".");
        }
    }

    private Cases.Written scenario(String name, Value entry) {
        entry.entries(List.of("cold", "setup", "together", "then"));
        CallReader reader = new CallReader(catalog, settings, "s" + Integer.toHexString(name.hashCode()) + ".");
        List<Step> setUp = new ArrayList<>();
        for (Value call : entry.get("setup").items()) {
            setUp.addAll(Step.inTurn(List.of(reader.read(call))));
            reader.answered();
        }
        List<Step> together = together(entry.get("together"), reader);
        List<Call> burst = Step.calls(together);
        if (burst.isEmpty()) {
            throw entry.problem("a scenario needs calls under 'together'");
        }
        if (burst.size() > MOST_WRITES_TOGETHER
                && burst.stream().anyMatch(call -> call.solo().writes())) {
            throw entry.get("together")
                    .problem("with a write, at most " + MOST_WRITES_TOGETHER
                            + " calls can go together, since every order of them is run");
        }
        List<Step> then = new ArrayList<>();
        for (Value item : entry.get("then").items()) {
            reader.answered();
            then.addAll(
                    item.get("fault").present()
                            ? List.of(fault(item, burst.get(0), true))
                            : Step.inTurn(List.of(reader.read(item))));
        }
        return new Cases.Written(name, entry.where(), entry.get("cold").flag(), setUp, together, then);
    }

    /** Calls that follow each other go out in one write. */
    private List<Step> together(Value list, CallReader reader) {
        List<Step> steps = new ArrayList<>();
        for (Value item : list.items()) {
            List<Call> earlier = Step.calls(steps);
            if (item.get("fault").present()) {
                steps.add(fault(
                        item,
                        earlier.isEmpty() ? Call.plain("", 0, "ping", Json.object()) : earlier.get(earlier.size() - 1),
                        false));
            } else if (item.get("pause").present()) {
                item.entries(List.of("pause"));
                if (!item.get("pause").text().matches("\\d{1,4} ?ms")) {
                    throw item.problem("a pause is in milliseconds, as in 20ms");
                }
                steps.add(new Step.Pause(Long.parseLong(item.get("pause").text().replaceAll("\\D", ""))));
            } else if (!steps.isEmpty() && steps.get(steps.size() - 1) instanceof Step.Send send) {
                steps.set(
                        steps.size() - 1,
                        send.with(Stream.concat(send.calls().stream(), Stream.of(reader.read(item)))
                                .toList()));
            } else {
                steps.add(Step.Send.of(reader.read(item)));
            }
        }
        return steps;
    }

    private Step fault(Value item, Call last, boolean afterwards) {
        item.entries(List.of("fault"));
        List<String> names =
                Stream.of(NamedFault.values()).map(NamedFault::toString).toList();
        NamedFault fault = NamedFault.valueOf(CallReader.known(item.get("fault"), "fault", names)
                .toUpperCase(Locale.ROOT)
                .replace('-', '_'));
        TargetSpec target = settings.target();
        String lack = switch (fault) {
            case CANCEL -> last.label().isEmpty() ? "a call above it" : "";
            case DISCONNECT -> last.label().isEmpty() || target.url() == null ? "HTTP, and a call above it" : "";
            case END_SESSION -> target.url() == null ? "HTTP" : "";
            case CLOSE_INPUT -> target.url() == null ? "" : "stdio";
            case FREEZE -> target.launched() ? "" : "a server that mcprace launches";
            case RESTART ->
                target.launched() && target.hasStore() && afterwards
                        ? ""
                        : "{dir} or --database, and stands under 'then'";
            case EXPIRE_TOKEN -> target.backends().upstreams().isEmpty() ? "--upstream" : "";
            case STOP_READING, READ_AGAIN -> "";
        };
        if (!lack.isEmpty() || (afterwards && fault != NamedFault.RESTART)) {
            throw item.problem("'" + fault + "' " + (lack.isEmpty() ? "stands under 'together'" : "needs " + lack));
        }
        return fault.on(last);
    }

    private Step.Invariant invariant(String name, Value entry) {
        entry.entries(List.of("read", "arguments", "rows", "holds", "sql", "command"));
        if (Stream.of("holds", "sql", "command")
                                .filter(key -> entry.get(key).present())
                                .count()
                        != 1
                || Stream.of("read", "rows")
                                .filter(key -> entry.get(key).present())
                                .count()
                        != (entry.get("holds").present() ? 1 : 0)) {
            throw entry.problem("an invariant is 'read' or 'rows' with 'holds', or 'sql', or 'command'");
        }
        if (entry.get("command").present()) {
            return new Step.Invariant(
                    name, Step.Language.COMMAND, entry.get("command").text(), null);
        }
        if (entry.get("sql").present()) {
            if (settings.target().backends().databases().isEmpty()) {
                throw entry.get("sql").problem("'sql' needs --database");
            }
            return new Step.Invariant(name, Step.Language.SQL, entry.get("sql").text(), null);
        }
        String expression = entry.get("holds").text();
        try {
            Jq.requireValid(expression);
        } catch (SetupException e) {
            throw entry.get("holds").problem(String.valueOf(e.getMessage()));
        }
        if (entry.get("rows").present()) {
            if (!settings.target().backends().makesStores()) {
                throw entry.get("rows").problem("'rows' needs --database, or an --upstream that is an OpenAPI file");
            }
            return new Step.Invariant(
                    name,
                    Step.Language.ROWS,
                    expression,
                    Json.object("name", entry.get("rows").text()));
        }
        return new Step.Invariant(
                name,
                Step.Language.JQ,
                expression,
                new CallReader(catalog, settings, "i")
                        .params(entry.get("read"), entry.get("arguments"), new HashMap<>()));
    }
}
