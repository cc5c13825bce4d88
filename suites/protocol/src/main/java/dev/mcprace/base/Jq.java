package dev.mcprace.base;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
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

/** The jq language, version 1.6. A mistake in an expression is a SetupException. */
public final class Jq {
    private static final Scope BUILT_IN = Scope.newEmptyScope();
    private static final Pattern NAMES =
            Pattern.compile("\"(?:\\\\.|[^\"\\\\])*+\"|#.*|[.$@]\\w++|\\d\\w*+|\\w++\\s*+:|([A-Za-z_]\\w*+)");
    private static final Set<String> KEYWORDS = Set.of(
            "and", "or", "if", "then", "elif", "else", "end", "as", "reduce", "foreach", "try", "catch", "label",
            "break", "true", "false", "null");

    static {
        BuiltinFunctionLoader.getInstance().loadFunctions(Versions.JQ_1_6, BUILT_IN);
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
