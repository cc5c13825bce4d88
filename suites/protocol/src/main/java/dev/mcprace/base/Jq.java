package dev.mcprace.base;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.thisptr.jackson.jq.BuiltinFunctionLoader;
import net.thisptr.jackson.jq.JsonQuery;
import net.thisptr.jackson.jq.Scope;
import net.thisptr.jackson.jq.Versions;
import net.thisptr.jackson.jq.exception.JsonQueryException;
import net.thisptr.jackson.jq.internal.JsonQueryFunction;
import net.thisptr.jackson.jq.internal.javacc.ExpressionParser;

/** The jq language, version 1.6. A mistake in an expression is a SetupException. */
public final class Jq {
    private static final Scope BUILT_IN = Scope.newEmptyScope();
    private static final Pattern NAMES =
            Pattern.compile("\"(?:\\\\.|[^\"\\\\])*+\"|#.*|[.$@]\\w++|\\d\\w*+|\\w++\\s*+:|([A-Za-z_]\\w*+)");
    private static final Set<String> KEYWORDS = Set.of(
            "and", "or", "if", "then", "elif", "else", "end", "as", "reduce", "foreach", "try", "catch", "label",
            "break", "true", "false", "null");

    /** What jq 1.6 has and the library lacks, in terms of what it has. */
    private static final Map<String, String> MISSING = Map.of(
            "fabs",
            "if . < 0 then -. else . end",
            "ceil",
            "-(-. | floor)",
            "isempty g",
            "[limit(1; g)] == []",
            "IN s",
            ". as $x | any(s; . == $x)",
            "IN source s",
            "any(source == s; .)",
            "INDEX key",
            "map({key: (key | tostring), value: .}) | from_entries",
            "INDEX stream key",
            "[stream] | INDEX(key)");

    static {
        BuiltinFunctionLoader.getInstance().loadFunctions(Versions.JQ_1_6, BUILT_IN);
        MISSING.forEach(Jq::define);
        BUILT_IN.addFunction(
                "fromdate",
                0,
                (scope, arguments, in, path, output, version) -> output.emit(Json.tree(seconds(in)), null));
        BUILT_IN.addFunction(
                "todate",
                0,
                (scope, arguments, in, path, output, version) ->
                        output.emit(Json.tree(Instant.ofEpochSecond(in.asLong()).toString()), null));
    }

    private static void define(String head, String body) {
        List<String> words = List.of(head.split(" "));
        try {
            BUILT_IN.addFunction(
                    words.get(0),
                    words.size() - 1,
                    new JsonQueryFunction(
                            words.get(0),
                            words.subList(1, words.size()),
                            ExpressionParser.compile(body, Versions.JQ_1_6),
                            BUILT_IN));
        } catch (JsonQueryException e) {
            throw new IllegalStateException(e);
        }
    }

    private static long seconds(JsonNode date) throws JsonQueryException {
        try {
            return Instant.parse(date.asText()).getEpochSecond();
        } catch (DateTimeParseException e) {
            throw new JsonQueryException(e);
        }
    }

    private Jq() {}

    /** A function's name is looked up only when it runs, which may be never on an empty store. */
    public static void requireValid(String expression) {
        compile(expression);
        Set<String> known = BUILT_IN.getLocalFunctions().keySet().stream()
                .map(name -> name.replaceFirst("/.*", ""))
                .collect(Collectors.toCollection(TreeSet::new));
        NAMES.matcher(expression.contains("def ") || expression.contains("{") ? "" : expression)
                .results()
                .flatMap(match -> Stream.ofNullable(match.group(1)))
                .filter(name -> !known.contains(name) && !KEYWORDS.contains(name))
                .findFirst()
                .ifPresent(name -> {
                    throw new SetupException("jq has no function '" + name + "'." + Text.suggestion(name, known));
                });
    }

    private static JsonQuery compile(String expression) {
        try {
            return JsonQuery.compile(expression, Versions.JQ_1_6);
        } catch (JsonQueryException e) {
            throw new SetupException(
                    "not valid jq: "
                            + SetupException.reason(e).lines().findFirst().orElse(""),
                    e);
        }
    }

    public static List<JsonNode> apply(String expression, JsonNode input) {
        List<JsonNode> results = new ArrayList<>();
        try {
            compile(expression).apply(Scope.newChildScope(BUILT_IN), input, results::add);
            return results;
        } catch (JsonQueryException e) {
            throw new SetupException(SetupException.reason(e), e);
        }
    }
}
