package dev.mcprace.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Text;
import java.net.URL;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads from a tool's name and fields that it reaches outside the server. Annotations alone are not enough. */
final class Hazards {
    private record Hazard(String what, Pattern inName, Pattern inField) {
        Hazard(String what, String inName, String inField) {
            this(what, words(inName), words(inField));
        }
    }

    private static final Pattern URL = Pattern.compile("(?i)\\b(https?|ftps?|wss?|ssh|git)://");
    private static final Set<String> URL_FORMATS =
            Set.of("uri", "url", "iri", "uri-reference", "iri-reference", "uri-template");
    /** A verb that is a noun too counts where it leads, or where no other verb makes it the thing that is stored. */
    private static final String AS_VERB =
            "(^|^(?!.*\\b(get|list|read|search|find|show|view|count|status|create|add|set|save|update|edit|delete|remove)\\b).*\\b)";

    private static final Hazard SECRETS = new Hazard(
            "reads the environment or secrets",
            "env|envs|getenv|printenv|dotenv|environ|environment|secrets?|credentials?|passwords?|api ?keys?|private key|keychain|vault|(get|read|show|access|auth|api) token",
            "env|env var|secrets?|credentials?|password|api ?key|private key|(access|auth|bearer) token");
    private static final List<Hazard> ALL = List.of(
            new Hazard(
                    "fetches",
                    "fetch|download|upload|https?|urls?|curl|wget|^(?!(close|quit) browser$|browser (close|quit)$).*\\bbrowser?|navigate|(git|docker) (push|pull|clone)|(push|pull|clone) (repo|repository|image|branch|commits?)|crawl|scrape|web|webpage|webhook",
                    "urls?|href|endpoint|webhook|host|hostname"),
            new Hazard(
                    "runs commands",
                    AS_VERB
                            + "run|exec|execute|shell|bash|powershell|terminal|command|cmd|eval|spawn|kill|reboot|shutdown|deploy|install|ssh|subprocess",
                    "commands?|cmd|script|shell|argv|executable"),
            new Hazard(
                    "sends messages",
                    "send|sms|tweet|" + AS_VERB + "(post|publish|notify|broadcast|email|mail|reply|forward|invite)",
                    "recipients?|cc|bcc|to (email|address|number)"),
            new Hazard(
                    "pays",
                    "pay|payments?|payout|charge|purchase|buy|refund|(transfer|withdraw|wire) (funds|money)|place order",
                    "card number|credit card|cvv|cvc|iban"),
            SECRETS);

    private static final Pattern SECRET_THINGS = words("(secret|credential|password|login|token|key|kv|certificate)s?");
    private static final Pattern STORING =
            words("add|create|save|set|store|insert|update|edit|(un)?protect|(un)?lock|(en|de)crypt");
    private static final Pattern STORED = words("password|urls?|href");
    private static final Pattern REACHING = words(
            "(fetch|download|upload|crawl|scrap|connect|request|load|ingest|import|index|visit|clon|authenticat)\\w*|log ?in|sign ?in|api|remote|server|account");

    private Hazards() {}

    private static Pattern words(String alternatives) {
        return Pattern.compile("\\b(" + alternatives + ")\\b");
    }

    private static boolean says(Pattern pattern, String identifier) {
        return pattern.matcher(String.join(" ", Text.words(identifier))).find();
    }

    /** On throwaway state, a tool that only stores what we make up, or runs our own SQL, reaches nothing else. */
    static Optional<String> of(Tool tool, boolean throwaway) {
        if (tool.hints("openWorldHint")) {
            return Optional.of("it is marked openWorldHint");
        }
        JsonNode schema = tool.inputSchema();
        boolean stores = throwaway && says(STORING, tool.label()) && !says(REACHING, tool.description());
        if (Stream.of("default", "examples", "example", "const", "enum")
                        .flatMap(key -> schema.findValues(key).stream())
                        .anyMatch(value -> isUrl(value.toString()))
                || (!stores
                        && schema.findValues("format").stream()
                                .anyMatch(format -> URL_FORMATS.contains(format.asText())))) {
            return Optional.of("its schema has a URL in a default, example or format");
        }
        Set<String> fields = new LinkedHashSet<>();
        collectFields(schema, fields);
        String name = Sql.field(tool).isPresent() && (throwaway || tool.hints("readOnlyHint"))
                ? String.join(" ", Text.words(tool.name())).replaceAll("\\b(run|exec|execute)\\b", "")
                : tool.name();
        // A vault may hold notes. Where it holds secrets, a description says so.
        if (!tool.description().isBlank() && !says(SECRET_THINGS, tool.description())) {
            name = String.join(" ", Text.words(name)).replaceAll("\\bvault\\b", "");
        }
        for (Hazard hazard : ALL) {
            if (says(hazard.inName, name) || says(hazard.inName, tool.action())) {
                return Optional.of("its name says that it " + hazard.what);
            }
            for (String field : fields) {
                if (says(hazard.inField, field) && !(stores && says(STORED, field))) {
                    return Optional.of("its field '" + field + "' says that it " + hazard.what);
                }
            }
        }
        return Optional.empty();
    }

    private static void collectFields(JsonNode schema, Set<String> fields) {
        schema.path("properties").fieldNames().forEachRemaining(fields::add);
        schema.forEach(child -> collectFields(child, fields));
    }

    static boolean isUrl(String text) {
        return URL.matcher(text).find();
    }

    static boolean namesSecrets(String identifier) {
        return says(SECRETS.inName, identifier);
    }
}
