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
import dev.mcprace.model.FurthestAttempt;
import dev.mcprace.run.Run;
import dev.mcprace.scenario.Call;
import dev.mcprace.wire.Markers;
import dev.mcprace.world.TargetSpec;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a server said against a call.
 *
 * @param blamed the arguments that it quotes, or else those that it names, by JSON pointer
 */
record Refusal(CallTemplate draft, List<Call> calls, String words, List<String> blamed) {
    private static final Pattern ID = Pattern.compile("(?=.*\\d)[\\w-]{6,64}");

    static Refusal of(CallTemplate draft, Exchange exchange, Run run) {
        String words =
                Text.clip(exchange.describe(), FurthestAttempt.LONGEST_REPLY).replace(run.dir(), TargetSpec.DIR);
        List<Call> calls = run.scenario().calls();
        Map<String, JsonNode> sent = Json.leaves(exchange.request().params());
        sent.keySet().retainAll(Links.arguments(draft).keySet());
        List<String> quoted = sent.keySet().stream()
                .filter(pointer -> quotes(words, requireNonNull(sent.get(pointer))))
                .toList();
        Refusal refusal = new Refusal(draft, calls, words, quoted);
        return quoted.isEmpty()
                ? new Refusal(
                        draft,
                        calls,
                        words,
                        sent.keySet().stream()
                                .filter(pointer ->
                                        refusal.names(Field.at(pointer).name()))
                                .toList())
                : refusal;
    }

    /** An id of a fixed form has no marker, and is told from a word of the refusal's own by its digits. */
    private static boolean quotes(String words, JsonNode value) {
        return !Collections.disjoint(Markers.in(value), Markers.in(words))
                || (value.isTextual() && ID.matcher(value.asText()).matches() && words.contains(value.asText()));
    }

    /** The arguments whose made-up values it turns down. */
    List<String> quoted() {
        return blamed.stream()
                .filter(pointer -> quotesAnArgument()
                        || (!draft.sources().containsKey(pointer)
                                && ID.matcher(draft.params().at(pointer).asText())
                                        .matches()
                                && Markers.in(draft.params().at(pointer)).isEmpty()))
                .toList();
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

    /** Then it is against a value that was made up, and does not ask for another field. */
    boolean quotesAnArgument() {
        return blamed.stream()
                        .anyMatch(pointer ->
                                !Markers.in(draft.params().at(pointer)).isEmpty())
                && !Markers.in(words).isEmpty();
    }

    /** Whether it turns down a made-up value, and lists plain words that would do. */
    boolean offersWords() {
        return quotesAnArgument()
                && Text.choices(plain()).stream()
                                .filter(choice -> choice.matches("[A-Za-z_-]+")
                                        && Markers.in(choice).isEmpty())
                                .count()
                        > 1;
    }

    boolean names(String field) {
        return (" " + String.join(" ", Text.words(withoutToolName())) + " ")
                .contains(" " + String.join(" ", Text.words(field)) + " ");
    }

    /** Whether it has each word of the field's name, as "no row by that index" has of {@code row_index}. */
    boolean speaksOf(String field) {
        return Text.words(withoutToolName()).containsAll(Text.words(field));
    }

    /** An SDK puts it ahead of each error, and {@code set_status} says nothing against a status. */
    private String withoutToolName() {
        String name = draft.params().path("name").asText();
        return Text.words(name).size() > 1 ? plain().replace(name, " ") : plain();
    }

    /**
     * Whether this call has got past what the other was refused for. It has if it is refused for something that the other
     * had too, and not for a value that was only guessed since.
     */
    boolean isFurtherThan(Refusal other) {
        return Collections.disjoint(blamed, other.blamed)
                && blamed.stream().allMatch(pointer -> sameAt(other, pointer))
                && (other.blamed.isEmpty()
                        ? draft.sources().size() > other.draft.sources().size()
                        : other.blamed.stream().noneMatch(pointer -> sameAt(other, pointer)));
    }

    /** Whether each value that the other was refused for is now one that an earlier call has made, and one was not before. */
    boolean linksMoreThan(Refusal other) {
        return draft.sources().keySet().containsAll(other.blamed)
                && draft.sources().keySet().containsAll(other.draft.sources().keySet())
                && draft.sources().size() > other.draft.sources().size();
    }

    private boolean sameAt(Refusal other, String pointer) {
        return draft.sources().containsKey(pointer) == other.draft.sources().containsKey(pointer)
                && Markers.blanked(draft.params().at(pointer).toString())
                        .equals(Markers.blanked(other.draft.params().at(pointer).toString()));
    }

    /** Its field is an argument that it blames, or else one that it names and that was left out, or whose text it repeats. */
    FurthestAttempt asAttempt(Tool tool) {
        return new FurthestAttempt(
                calls,
                words,
                Stream.of(
                                blamed.stream().map(pointer -> Field.at(pointer).name()),
                                tool.inputSchema()
                                        .path("properties")
                                        .propertyStream()
                                        .map(Map.Entry::getKey)
                                        .filter(this::names),
                                draft.params()
                                        .path("arguments")
                                        .propertyStream()
                                        .filter(argument -> argument.getValue().isTextual()
                                                && names(argument.getValue().asText()))
                                        .map(Map.Entry::getKey))
                        .flatMap(fields -> fields)
                        .findFirst()
                        .orElse(""));
    }

    /** Equal for two refusals that differ only in the values that they repeat. */
    String kind() {
        return Markers.blanked(words).replaceAll("[\\w-]*\\d[\\w-]*|\\{dir}/|\\*(\\.\\w+)?|'[^' ]*'", "") + blamed;
    }
}
