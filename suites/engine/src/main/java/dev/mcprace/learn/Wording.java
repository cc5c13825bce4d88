package dev.mcprace.learn;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Text;
import dev.mcprace.catalog.Actions;
import dev.mcprace.catalog.Policy;
import dev.mcprace.catalog.Tool;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.wire.Message;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What names and replies seem to say. It orders the search and keeps it safe, and decides no outcome. */
final class Wording {
    // The escapes are the Chinese and Japanese words for an error and a failure.
    private static final Pattern COMPLAINT = Pattern.compile(
            "^\\W*(error|failed|failure|invalid|unknown|cannot|can't|could not|couldn't|unable|exception|refused|denied|no such)\\b"
                    + "|^[\\w ]{1,40} failed:"
                    + "|\\b(not found|does not exist|doesn't exist|already exists|access denied|permission denied|is not valid|error:)|\\u932F\\u8AA4|\\u9519\\u8BEF|\\u5931[\\u6557\\u8D25]",
            Pattern.CASE_INSENSITIVE);
    private static final int LONGEST_COMPLAINT = 400;
    private static final Pattern READING = Pattern.compile(
            "\\b(get|list|read|search|find|query|show|describe|view|count|lookup|open|stats?|status|info|peek|has|exists|contains|recall|retrieve|tree|snapshot|dump|balance|all)\\b");
    private static final Pattern WRITING = Pattern.compile(
            "\\b(add|create|set|put|write|update|edit|delete|remove|clear|reset|move|rename|append|insert|save|store|mark|next|pop|increment|toggle|claim|enable|disable|apply"
                    + "|replace|modify|upsert|drop|purge|wipe|truncate|erase)\\b");

    private Wording() {}

    /** Many tools report a failure as a success. Such a reply is a reason to look for better arguments. */
    static boolean complains(Message reply) {
        JsonNode payload = reply.payload();
        // A tool that works on several things gives a verdict for each.
        return complainsAsAWhole(reply)
                || (reply.result().has("content")
                        && (allComplain(payload)
                                || (payload.size() == 1
                                        && allComplain(payload.iterator().next()))));
    }

    /** Not by its items, which may be records of failures. */
    static boolean complainsAsAWhole(Message reply) {
        JsonNode payload = reply.payload();
        return payload.isTextual()
                ? payload.asText().length() < LONGEST_COMPLAINT
                        && COMPLAINT.matcher(payload.asText()).find()
                : reply.result().has("content") && complains(payload);
    }

    private static boolean allComplain(JsonNode parts) {
        return !parts.isEmpty()
                && parts.valueStream().allMatch(part -> (parts.isArray() || part.has("result")) && complains(part));
    }

    private static boolean complains(JsonNode record) {
        JsonNode error = record.path("error");
        return (error.isTextual() && !error.asText().isEmpty())
                || (error.isObject() && !error.isEmpty())
                || error.asBoolean()
                || Stream.of("success", "ok")
                        .anyMatch(flag -> record.path(flag).isBoolean()
                                && !record.path(flag).asBoolean())
                || Stream.of("status", "result")
                        .anyMatch(verdict -> record.path(verdict).asText().matches("(?i)error|failed|failure"));
    }

    /** Whether it is marked as a read, or is named like one by its action or else by its name. */
    static boolean seemsToRead(CallTemplate template, Policy policy) {
        String name = template.params().path("name").asText();
        String action = String.join(" ", Text.words(Actions.of(template.params())));
        String words = READING.matcher(action).find() || WRITING.matcher(action).find()
                ? action
                : String.join(" ", Text.words(name));
        return !template.solo().writes()
                || (!policy.declaresWrite(template.called())
                        && READING.matcher(words).find()
                        && !WRITING.matcher(words).find()
                        && template.method().equals("tools/call"));
    }

    static boolean namedLikeARead(Tool tool) {
        return READING.matcher(String.join(" ", Text.words(tool.label()))).find();
    }

    static boolean seemsToWrite(Tool tool) {
        String words = String.join(" ", Text.words(tool.action().isEmpty() ? tool.name() : tool.action()));
        return !READING.matcher(words).lookingAt()
                && (WRITING.matcher(words).find()
                        || (tool.action().isEmpty()
                                && tool.json().at("/annotations/readOnlyHint").isBoolean()));
    }
}
