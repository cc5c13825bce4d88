package dev.mcprace.world;

import dev.mcprace.base.Text;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Tells from its name whether a variable, a header, a field or a file is likely to hold a secret. */
public final class SecretNames {
    private static final Pattern NAME =
            Pattern.compile("(?i)key|token|secret|pass|auth|credential|cookie|(?<![a-z])pin|pin$");
    private static final Pattern VALUE = Pattern.compile("(?=.*\\d)[\\w+=.-]{20,}|.*://[^/]*:[^/]*@.*");

    /** By whole words, since a tool's "author", "key" and "max_tokens" are no secrets, and nor is a page's token. */
    private static final Pattern FIELD = Pattern.compile("(.* )?("
            + "\\w*(password|passwd|secret|apikey)s?|pass ?(phrase|code|word)|pass|pwd?|credentials?|creds"
            + "|(?<!(page|next|continuation|pagination|progress|sync) )token|(access|auth|api|refresh|id)token"
            + "|(api|access|private|secret|signing|encryption|licen[cs]e|master|client|auth|account|session|app|service|admin) keys?"
            + "|auth|authorization|bearer|jwt|cookies?|(pin|otp|totp|mfa|auth|recovery|security|access) code|pin|t?otp|cvv|cvc"
            + "|mnemonic|seed phrase|dsn|connection string|card number"
            + ")( ?\\d+| (hash|value|confirm|confirmation|again|b64|base64|hex|pem))?");

    /** A checkout does not keep a file's mode. */
    private static final Pattern FILE = Pattern.compile("(?i)(.*/)?("
            + "\\.env(rc|[._-].*)?|.*\\.(env|pem|key|p12|pfx|jks|keystore|kdbx|tfvars)|\\.dev\\.vars|id_(rsa|dsa|ecdsa|ed25519)"
            + "|\\.(netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials)|\\.(ssh|aws|gnupg|kube)/.*"
            + "|(.*[._-])?(secrets?|credentials?|passwords?|token|api[_-]?keys?)([./].*)?)");

    private static final Map<String, String> INHERITED = System.getenv().entrySet().stream()
            .filter(variable -> matches(variable.getKey())
                    || VALUE.matcher(variable.getValue()).matches())
            .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

    private SecretNames() {}

    public static boolean matches(String name) {
        return NAME.matcher(name).find();
    }

    /** Of an argument, or of an entry of a file. */
    public static boolean ofField(String name) {
        return name.length() <= 100
                && FIELD.matcher(String.join(" ", Text.words(name))).matches();
    }

    public static boolean ofFile(String path) {
        return FILE.matcher(path).matches();
    }

    /** Our own variables that look like secrets, by name or by value. */
    public static Map<String, String> inherited() {
        return INHERITED;
    }
}
