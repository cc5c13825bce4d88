package dev.mcprace.learn;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Limit;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import dev.mcprace.catalog.Catalog;
import dev.mcprace.catalog.Tool;
import dev.mcprace.history.Exchange;
import dev.mcprace.model.Profiles;
import dev.mcprace.run.Mode;
import dev.mcprace.run.Run;
import dev.mcprace.run.ServerRunner;
import dev.mcprace.run.WaitLimit;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Revision;
import dev.mcprace.world.Deadline;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads all pages of a server's lists, on one session, since a cursor need not outlive it. */
final class Listing {
    private record Pages(List<JsonNode> items, List<String> cursors) {}

    private final ServerRunner runner;
    private final Revision revision;

    private final Deadline enough;

    Listing(ServerRunner runner, Revision revision, Duration patience) {
        this.enough = runner.world().clock().in(patience);
        this.runner = runner;
        this.revision = revision;
    }

    Catalog catalog(JsonNode greeting) {
        JsonNode capabilities = greeting.path("capabilities");
        boolean resources = capabilities.has("resources");
        Pages listed = all("tools/list", "tools", capabilities.has("tools"));
        List<Tool> tools = listed.items.stream()
                .map(Tool::new)
                .filter(tool -> !tool.name().isEmpty())
                .toList();
        return new Catalog(
                greeting,
                tools,
                listed.cursors,
                resources ? all("resources/list", "resources", false).items : List.of(),
                resources ? all("resources/templates/list", "resourceTemplates", false).items : List.of(),
                capabilities.has("prompts") ? all("prompts/list", "prompts", false).items : List.of());
    }

    /** A list that the server did not promise may fail; a pass on a promised one that failed would be a false pass. */
    private Pages all(String method, String field, boolean promised) {
        Set<JsonNode> items = new LinkedHashSet<>();
        Set<String> cursors = new LinkedHashSet<>();
        ObjectNode params = Json.object();
        while (true) {
            Call call = new Call("list", 0, null, method, params, Map.of(), Call.Solo.HARMLESS);
            Run run = runner.run(
                    Scenario.of(Learner.NAME, revision, Step.Send.of(call)),
                    Profiles.NONE,
                    Mode.solo(promised ? WaitLimit.FULL : WaitLimit.BRIEF));
            Optional<Exchange> page = run.ledger().find("list");
            JsonNode result = page.map(Exchange::result).orElse(MissingNode.getInstance());
            if (promised && !result.path(field).isArray()) {
                throw runner.failure(method + " gave "
                        + Text.clip(page.map(Exchange::describe).orElse("no reply"), 300));
            }
            result.path(field).forEach(items::add);
            if (items.size() > Limit.TOOLS.get()) {
                throw new SetupException(method + " has " + Limit.TOOLS.passed() + " entries");
            }
            if (!result.path("nextCursor").isTextual()) {
                return new Pages(List.copyOf(items), List.copyOf(cursors));
            }
            String cursor = result.path("nextCursor").asText();
            if (!cursors.add(cursor) || cursors.size() > Limit.PAGES.get() || enough.passed()) {
                // Some servers end a list with an empty cursor and then start over; what they listed is still whole.
                if (cursors.remove("")) {
                    return new Pages(List.copyOf(items), List.copyOf(cursors));
                }
                throw new SetupException(method + " does not end: "
                        + (enough.passed()
                                ? "it is still going after --start-timeout"
                                : cursors.size() > Limit.PAGES.get()
                                        ? "it has " + Limit.PAGES.passed() + " pages"
                                        : "it gave the same cursor twice"));
            }
            params = Json.object("cursor", cursor);
        }
    }
}
