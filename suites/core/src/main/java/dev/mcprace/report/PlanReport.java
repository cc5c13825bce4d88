package dev.mcprace.report;

import static java.util.stream.Collectors.joining;

import dev.mcprace.base.Text;
import dev.mcprace.campaign.Settings;
import dev.mcprace.catalog.Catalog;
import dev.mcprace.catalog.Policy;
import dev.mcprace.catalog.Tool;
import dev.mcprace.learn.Learner;
import dev.mcprace.model.Endpoint;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What a run would call and skip, and why. */
public final class PlanReport {
    private PlanReport() {}

    public static String render(List<Endpoint> endpoints, Settings settings, Secrets secrets) {
        Lines lines = new Lines(secrets::scrub);
        Endpoint first = endpoints.get(0);
        Catalog catalog = first.catalog();
        lines.hanging(
                        0,
                        2,
                        catalog.serverName() + " over " + first.transport().title() + ", in "
                                + endpoints.stream()
                                        .map(endpoint -> endpoint.revision().toString())
                                        .collect(joining(", ")))
                .blank();
        Set<String> seen = new HashSet<>();
        int called = 0;
        for (Endpoint endpoint : endpoints) {
            for (Tool tool : settings.policy().callable(endpoint.catalog().tools()).stream()
                    .filter(tool -> seen.add(tool.label()))
                    .toList()) {
                Optional<String> obstacle = Learner.obstacle(tool, endpoint, settings.policy());
                called += obstacle.isEmpty() ? 1 : 0;
                lines.hanging(
                        2,
                        8,
                        (obstacle.isEmpty() ? "call  " : "skip  ") + tool.label() + ": "
                                + obstacle.orElse(settings.policy().writes(tool) ? "may write" : "read-only"));
            }
        }
        lines.blank()
                .wrapped(
                        0,
                        "A run would call " + called + " of " + Text.count(seen.size(), "tool")
                                + ", and use the server's lists, "
                                + Text.count(
                                        catalog.resources().stream()
                                                .filter(resource -> Policy.mayRead(
                                                        resource.path("uri").asText()))
                                                .count(),
                                        "resource")
                                + " and "
                                + Text.count(catalog.prompts().size(), "prompt")
                                + ". No tool was called for this plan.");
        return lines.toString();
    }
}
