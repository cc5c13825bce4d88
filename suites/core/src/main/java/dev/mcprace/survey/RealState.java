package dev.mcprace.survey;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Text;
import dev.mcprace.generate.Field;
import dev.mcprace.scenario.ReplyValues;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Message;
import dev.mcprace.wire.Payload;
import dev.mcprace.workload.Recipe;
import java.util.Collections;
import java.util.Map;
import java.util.Set;

/** Keeps writes on state that is not ours to throw away to the things that this run created. */
final class RealState {
    private RealState() {}

    /** A call with no marker could clear everything, and a made-up number could be someone's id. */
    static boolean touchesOnlyOurs(Recipe draft) {
        boolean identifiesOurs = false;
        for (Map.Entry<String, JsonNode> argument : Links.arguments(draft).entrySet()) {
            Recipe.Source source = draft.sources().get(argument.getKey());
            if (source != null && !source.recipe().solo().writes()) {
                return false;
            }
            boolean ours = source != null || !Markers.in(argument.getValue()).isEmpty();
            if (!ours && Field.at(argument.getKey()).isKey()) {
                return false;
            }
            identifiesOurs |= ours;
        }
        return identifiesOurs;
    }

    /** Whether a value in a write's reply names what that write created, and not some other record that it lists. */
    static boolean minted(String selector, Message reply, Set<String> markers) {
        JsonNode payload = Payload.of(reply);
        if (selector.contains("#")) {
            return ReplyValues.of(reply).size() == 1 && !payload.toString().matches("(?i).*\\b(total|count|now)\\b.*");
        }
        if (!Text.words(Field.at(selector).name()).contains("id")) {
            return false;
        }
        JsonNode record = payload.at(selector.substring(0, Math.max(0, selector.lastIndexOf('/'))));
        boolean onlyId = ReplyValues.of(reply).keySet().stream()
                        .filter(other -> Text.words(Field.at(other).name()).contains("id"))
                        .count()
                == 1;
        return (onlyId && !selector.matches(".*/\\d+(/.*)?"))
                || (Field.at(selector).name().equalsIgnoreCase("id")
                        && record.valueStream()
                                .anyMatch(value ->
                                        value.isTextual() && !Collections.disjoint(Markers.in(value), markers)));
    }
}
