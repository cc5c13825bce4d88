package dev.mcprace.learn;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.catalog.Actions;
import dev.mcprace.catalog.Tool;
import dev.mcprace.generate.Field;
import dev.mcprace.history.Exchange;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.wire.Markers;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * What a server said against a call.
 *
 * @param blamed the arguments that it quotes, or else those that it names, by JSON pointer
 */
record Refusal(CallTemplate draft, String words, List<String> blamed) {
    private static final int LONGEST = 1000;

    static Refusal of(CallTemplate draft, Exchange exchange, String dir) {
        String words = Text.clip(exchange.describe(), LONGEST).replace(dir, "{dir}");
        Map<String, JsonNode> sent = Json.leaves(exchange.request().params());
        sent.keySet().retainAll(Links.arguments(draft).keySet());
        List<String> quoted = sent.keySet().stream()
                .filter(pointer ->
                        !Collections.disjoint(Markers.in(requireNonNull(sent.get(pointer))), Markers.in(words)))
                .toList();
        Refusal refusal = new Refusal(draft, words, quoted);
        return quoted.isEmpty()
                ? new Refusal(
                        draft,
                        words,
                        sent.keySet().stream()
                                .filter(pointer ->
                                        refusal.names(Field.at(pointer).name()))
                                .toList())
                : refusal;
    }

    /** Without the escapes of JSON. */
    String plain() {
        return words.replace("\\\"", "'").replace("\\n", " ");
    }

    /** The tool once for each action that it offers in place of the one that was sent. */
    List<Tool> actions(Tool tool) {
        return blamed.stream()
                .filter(pointer -> Actions.chosenAt(Json.object(), pointer))
                .limit(1)
                .flatMap(pointer -> Actions.split(
                        tool,
                        Field.at(pointer).name(),
                        Text.choices(plain()).stream()
                                .filter(choice -> Markers.in(choice).isEmpty())
                                .toList())
                        .stream())
                .toList();
    }

    boolean names(String field) {
        return (" " + String.join(" ", Text.words(plain())) + " ")
                .contains(" " + String.join(" ", Text.words(field)) + " ");
    }

    /** Equal for two refusals that differ only in the values that they repeat. */
    String kind() {
        return Markers.blanked(words).replaceAll("[\\w-]*\\d[\\w-]*|\\{dir}/|\\*(\\.\\w+)?|'[^' ]*'", "") + blamed;
    }
}
