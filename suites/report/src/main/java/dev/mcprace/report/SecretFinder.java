package dev.mcprace.report;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.history.Event;
import dev.mcprace.wire.Message;
import dev.mcprace.world.Secret;
import dev.mcprace.world.SecretNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Picks the secrets out of arguments, replies and files, by the name that a value has or by its shape. */
public final class SecretFinder {
    private static final Pattern NAME = Pattern.compile("(?<![\\w.-])([\\w.-]{2,64}+)[\"']?[ \\t]*+([:=])[ \\t]*+");
    private static final Pattern VALUE =
            Pattern.compile("\"([^\"\\n]++)\"|'([^'\\n]++)'|([^\\s\"'{\\[](?:\\S{0,4000}[^\\s,;\"')}\\]])?)");
    private static final Pattern URL_PASSWORD = Pattern.compile("://([^/:@\\s]*+):([^/@\\s]++(?:@[^/?#@\\s]*){0,9})@");
    private static final Pattern SHAPE = Pattern.compile("\\b(?:(?<=Bearer )(?=[\\w.~+/=-]{0,99}\\d)[\\w.~+/=-]{8,}+"
            + "|eyJ[\\w-]{8,}+\\.[\\w-]{8,}+\\.[\\w-]*+"
            + "|(?:sk|gh[opsu]|github_pat|glpat|xox[abp])[-_](?=[\\w-]{0,99}\\d)[\\w-]{16,}+"
            + "|AKIA[A-Z0-9]{16})"
            + "|-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[^-]++-----END [A-Z ]{0,20}PRIVATE KEY-----");
    /** Stands for a value, or for none. */
    private static final Pattern NO_VALUE = Pattern.compile("\\$?\\{[^{}\"]*}|(?i)true|false|null|none|\\s*");

    private static final int SHORTEST_PART = 4;

    private final String source;
    private final List<Secret> found = new ArrayList<>();

    /** The names of what it finds start with this source, unless that is empty. */
    public SecretFinder(String source) {
        this.source = source;
    }

    public List<Secret> found() {
        return List.copyOf(found);
    }

    /** The value of a field that is named like a secret is one, with all that it holds. */
    public SecretFinder inArguments(JsonNode arguments) {
        walk("", arguments, true, false);
        return this;
    }

    /** In every call of a document. */
    public SecretFinder inCalls(JsonNode document) {
        List.of("arguments", "params").forEach(key -> document.findValues(key).forEach(this::inArguments));
        return this;
    }

    /** Here the field {@code password} may hold a schema, so only plain values count. */
    SecretFinder inData(JsonNode data) {
        walk("", data, false, false);
        return this;
    }

    /** In what a client sent or a server said. */
    public SecretFinder in(Event event) {
        if (event instanceof Event.Sent sent) {
            sent.frame()
                    .messages()
                    .forEach(message ->
                            inArguments(message.params().path("arguments")).inData(message.json()));
        } else if (event instanceof Event.Received received) {
            received.frame().messages().stream().map(Message::json).forEach(this::inData);
        }
        return this;
    }

    private void walk(String field, JsonNode value, boolean inherits, boolean inSecret) {
        if (value.isObject()) {
            boolean secret = inSecret || (inherits && SecretNames.ofField(field));
            value.forEachEntry((name, part) -> walk(name, part, inherits, secret));
        } else if (value.isArray()) {
            value.forEach(item -> walk(field, item, inherits, inSecret));
        } else if (value.isTextual() || value.isNumber()) {
            String text = value.asText();
            if (SecretNames.ofField(field) || (inSecret && text.length() >= SHORTEST_PART)) {
                add(field, field, text);
            }
            JsonNode embedded = Json.embedded(text);
            if (embedded.isMissingNode()) {
                inText(text);
            } else {
                walk("", embedded, inherits, false);
            }
        }
    }

    /** As in {@code API_KEY=abc}, in a URL's password, and in the well-known shapes of tokens. */
    SecretFinder inText(String text) {
        Matcher value = VALUE.matcher(text);
        for (Matcher name = NAME.matcher(text); name.find(); ) {
            if (SecretNames.ofField(name.group(1))
                    && value.region(name.end(), text.length()).lookingAt()) {
                String given =
                        Objects.requireNonNullElse(value.group(1), Objects.toString(value.group(2), value.group(3)));
                boolean ownLine = (name.start() == 0 || text.charAt(name.start() - 1) == '\n')
                        && (value.end() == text.length() || "\r\n".indexOf(text.charAt(value.end())) >= 0);
                // "Invalid token: expired" is a sentence.
                if (ownLine || name.group(2).equals("=") || !value.group().matches("\\p{L}+\\.?")) {
                    add(name.group(1), name.group(1), given);
                }
            }
        }
        URL_PASSWORD.matcher(text).results().forEach(url -> add("password", url.group(1), url.group(2)));
        SHAPE.matcher(text).results().forEach(token -> add("token", "", token.group()));
        return this;
    }

    /** The field of a name such as {@code login.password}. */
    static String lastPart(String name) {
        return name.substring(name.lastIndexOf('.') + 1);
    }

    private void add(String name, String field, String value) {
        if (!NO_VALUE.matcher(value).matches() && !Secrets.isTemplate(value)) {
            found.add(new Secret((source.isEmpty() ? "" : source + ".") + lastPart(name), lastPart(field), value));
        }
    }
}
