package dev.mcprace.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** Marks the findings that this user saved, with a key that only they can read, so that those replay without a question. */
public final class Seal {
    private static final String FIELD = "seal";
    private static final String ALGORITHM = "HmacSHA256";

    private Seal() {}

    static ObjectNode applied(ObjectNode finding) {
        of(finding).ifPresent(seal -> finding.put(FIELD, seal));
        return finding;
    }

    public static boolean isOurs(Path file) {
        JsonNode finding = Json.parse(Stored.text(file));
        return of(finding).filter(finding.path(FIELD).asText()::equals).isPresent();
    }

    /** Empty where no key can be kept, and then every finding counts as someone else's. */
    private static Optional<String> of(JsonNode finding) {
        try {
            javax.crypto.Mac mac = javax.crypto.Mac.getInstance(ALGORITHM);
            mac.init(new javax.crypto.spec.SecretKeySpec(key(), ALGORITHM));
            return Optional.of(HexFormat.of()
                    .formatHex(mac.doFinal(Json.parse(Json.array(finding.path("target"), finding.path("scenario"))
                                    .toString())
                            .toString()
                            .getBytes(UTF_8))));
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    private static synchronized byte[] key() throws IOException {
        Map<String, String> env = System.getenv();
        Path file = Path.of(
                env.getOrDefault(
                        "XDG_STATE_HOME", env.getOrDefault("HOME", System.getProperty("user.home")) + "/.local/state"),
                "mcprace",
                "key");
        if (!Files.exists(file)) {
            // A temporary file is readable by its owner alone, and a link fails if another run was first.
            Path draft = Files.createTempFile(Files.createDirectories(requireNonNull(file.getParent())), "key", "");
            try {
                Files.createLink(
                        file, Files.writeString(draft, UUID.randomUUID().toString()));
            } catch (FileAlreadyExistsException e) {
                // Theirs will do.
            } finally {
                Files.delete(draft);
            }
        }
        return Files.readAllBytes(file);
    }
}
