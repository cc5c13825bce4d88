package dev.mcprace.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Folders;
import dev.mcprace.base.Json;
import dev.mcprace.base.SetupException;
import dev.mcprace.campaign.SharedModel;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.SavedModel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The server model on disk, beside the report. It is only a saving of time, so a bad one costs a note and nothing more. */
public final class ModelFile {
    static final String NAME = "mcprace-model.json";
    private static final String KIND = "server-model";
    private static final long LARGEST_BYTES = 256 << 20;

    private ModelFile() {}

    static String render(SavedModel model, Secrets secrets) {
        JsonNode whole = Json.tree(model);
        // Only learning needs the values in replies, and one could be part of a secret that scrubbing does not
        // recognise.
        whole.findValues("offers").stream()
                .filter(ObjectNode.class::isInstance)
                .forEach(offers -> offers.properties().forEach(offer -> offer.setValue(NullNode.getInstance())));
        JsonNode body = secrets.named(whole);
        return Json.write(Json.object(
                        "formatVersion",
                        Stored.FORMAT_VERSION,
                        "kind",
                        KIND,
                        "checksum",
                        checksum(body),
                        "model",
                        body))
                + "\n";
    }

    public static void write(Path folder, SavedModel model, Secrets secrets) {
        Folders.writeAtomically(folder.resolve(NAME), render(model, secrets));
    }

    private static String checksum(JsonNode body) {
        return UUID.nameUUIDFromBytes(Json.write(Json.parse(Json.write(body))).getBytes(UTF_8))
                .toString();
    }

    /** What the last run left in this folder, with these secrets, by name, back in it. */
    public static SharedModel read(@Nullable Path folder, Map<String, String> secrets) {
        if (folder == null || !Files.isRegularFile(folder.resolve(NAME))) {
            return SharedModel.none();
        }
        try {
            return new SharedModel(Optional.of(parse(folder.resolve(NAME), secrets)), List.of());
        } catch (SetupException e) {
            return new SharedModel(
                    Optional.empty(),
                    List.of("The saved server model is of no use, so the server was learned again: " + e.getMessage()));
        }
    }

    /** As it is stored, for a merged report. */
    static Optional<SavedModel> stored(Path folder) {
        try {
            return Optional.of(Stored.value(body(folder.resolve(NAME)), SavedModel.class, NAME));
        } catch (SetupException e) {
            return Optional.empty();
        }
    }

    private static SavedModel parse(Path file, Map<String, String> secrets) {
        SavedModel model = Stored.value(Withheld.refilled(body(file), secrets), SavedModel.class, file.toString());
        if (Json.anyText(
                Json.tree(model.templates().stream().map(CallTemplate::params).toList()), Withheld::isIn)) {
            throw new SetupException("one of its calls holds a value that was withheld as a secret.");
        }
        return model;
    }

    private static JsonNode body(Path file) {
        if (file.toFile().length() > LARGEST_BYTES) {
            throw new SetupException(file + " is too large.");
        }
        JsonNode json = Stored.json(Stored.text(file), file, 1);
        Stored.requireKind(json, KIND, file);
        if (!json.path("checksum").asText().equals(checksum(json.path("model")))) {
            throw new SetupException(file + " has been changed since it was written.");
        }
        return json.path("model");
    }
}
