package dev.mcprace.world;

import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Tells from its name whether a variable or a header is likely to hold a secret. */
public final class SecretNames {
    private static final Pattern NAME =
            Pattern.compile("(?i)key|token|secret|pass|auth|credential|cookie|(?<![a-z])pin|pin$");
    private static final Pattern VALUE = Pattern.compile("(?=.*\\d)[\\w+=.-]{20,}|.*://[^/]*:[^/]*@.*");

    private static final Map<String, String> INHERITED = System.getenv().entrySet().stream()
            .filter(variable -> matches(variable.getKey())
                    || VALUE.matcher(variable.getValue()).matches())
            .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

    private SecretNames() {}

    public static boolean matches(String name) {
        return NAME.matcher(name).find();
    }

    /** Our own variables that look like secrets, by name or by value. */
    public static Map<String, String> inherited() {
        return INHERITED;
    }
}
