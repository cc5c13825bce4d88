package dev.mcprace.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * All that was learned of a server in one revision.
 *
 * @param untested the tools that have no accepted call, and why
 * @param notes what else the user should know of it
 */
public record ServerModel(
        Endpoint endpoint,
        List<CallTemplate> templates,
        Profiles profiles,
        StateFacts state,
        ToolFacts tools,
        Map<String, String> untested,
        List<String> notes,
        Cases cases) {
    private static final long QUICK_MILLIS = 250;
    private static final long WINDOW_MILLIS = 15;

    /** Of a peer that has no tools to learn. */
    public static ServerModel empty(Endpoint endpoint, Hints hints) {
        return new ServerModel(
                endpoint,
                List.of(),
                Profiles.NONE.with(hints),
                StateFacts.NONE,
                ToolFacts.NONE,
                Map.of(),
                List.of(),
                Cases.NONE);
    }

    /** A missing node if the call is to no tool that is listed. */
    public JsonNode inputSchema(JsonNode params) {
        return profiles.tools()
                .getOrDefault(params.path("name").asText(), MissingNode.getInstance())
                .path("inputSchema");
    }

    /** Whether some write was seen to change a file or a table. */
    public boolean storesWrites() {
        return state.writers().stream().anyMatch(writer -> tools.changesFiles(writer.tool()));
    }

    /** Whether anything could outlast the process, or be shared with another. */
    public boolean persists() {
        return state.files() && (storesWrites() || !state.documents().isEmpty() || state.settleMillis() > 0);
    }

    public List<CallTemplate> where(Predicate<CallTemplate> wanted) {
        return templates.stream().filter(CallTemplate::ordinary).filter(wanted).toList();
    }

    public ServerModel keeping(Predicate<CallTemplate> wanted) {
        return new ServerModel(endpoint, where(wanted), profiles, state, tools, untested, notes, cases);
    }

    public List<CallTemplate> having(CallTemplate.Trait trait) {
        return templates.stream().filter(template -> template.is(trait)).toList();
    }

    /**
     * Calls that last long enough to be interrupted, where there are any. On a busy machine a short one may seem to, so
     * the longest that is still cheap comes first.
     */
    public List<CallTemplate> slowOrAny() {
        return interruptible().stream()
                .sorted(Comparator.comparingLong(
                        template -> template.millis() < 3 * WINDOW_MILLIS || template.millis() > 2 * QUICK_MILLIS
                                ? 0
                                : -template.millis()))
                .toList();
    }

    private List<CallTemplate> interruptible() {
        return preferring(
                templates,
                List.of(
                        CallTemplate::callsTool,
                        CallTemplate::accepted,
                        template -> template.millis() >= 3 * WINDOW_MILLIS,
                        template -> template.millis() >= WINDOW_MILLIS,
                        template -> template.millis() <= QUICK_MILLIS
                                || templates.stream()
                                        .noneMatch(other -> other.key().equals(template.key())
                                                && other.millis() >= 3 * WINDOW_MILLIS
                                                && other.millis() <= QUICK_MILLIS)));
    }

    /** Calls that report progress, log or ask, where there are any. */
    public List<CallTemplate> talkative() {
        return preferring(
                templates,
                List.of(
                        CallTemplate::callsTool,
                        CallTemplate::accepted,
                        template -> template.is(CallTemplate.Trait.TALKS) || template.is(CallTemplate.Trait.ASKS),
                        template -> template.millis() <= QUICK_MILLIS));
    }

    /** The ordinary recipes, narrowed by each filter in turn unless it would leave none. */
    private static List<CallTemplate> preferring(List<CallTemplate> from, List<Predicate<CallTemplate>> filters) {
        List<CallTemplate> chosen = from.stream().filter(CallTemplate::ordinary).toList();
        for (Predicate<CallTemplate> filter : filters) {
            List<CallTemplate> narrower = chosen.stream().filter(filter).toList();
            chosen = narrower.isEmpty() ? chosen : narrower;
        }
        return chosen;
    }

    /** Accepted tool calls that do not take long; the nearest thing if there are none. */
    public List<CallTemplate> quickTools() {
        return preferring(
                templates,
                List.of(
                        CallTemplate::callsTool,
                        CallTemplate::accepted,
                        template -> template.millis() <= QUICK_MILLIS));
    }

    /** Calls that take long enough to hold a window open, and whose replies say whose they are where possible. */
    public List<CallTemplate> windows() {
        return preferring(
                templates,
                List.of(
                        CallTemplate::callsTool,
                        CallTemplate::accepted,
                        template -> template.millis() >= WINDOW_MILLIS,
                        template -> template.solo().reflects(),
                        template -> template.millis() <= QUICK_MILLIS,
                        template -> template.millis() >= 3 * WINDOW_MILLIS));
    }

    /** Calls whose replies hold their markers, where there are any. */
    public List<CallTemplate> reflecting() {
        return preferring(
                templates,
                List.of(
                        template -> template.solo().reflects(),
                        template -> template.millis() <= QUICK_MILLIS,
                        CallTemplate::callsTool,
                        CallTemplate::accepted));
    }
}
