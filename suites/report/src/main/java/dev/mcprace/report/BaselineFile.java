package dev.mcprace.report;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Folders;
import dev.mcprace.base.Json;
import dev.mcprace.campaign.Baseline;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** A baseline on disk, sorted so that it diffs well. */
public final class BaselineFile {
    private static final String KIND = "baseline";

    private BaselineFile() {}

    public static Baseline read(Path file) {
        JsonNode json = Stored.json(Stored.text(file), file, 1);
        Stored.requireKind(json, KIND, file);
        return Stored.value(json, Baseline.class, file.toString());
    }

    public static void write(Path file, Baseline baseline, Secrets secrets) {
        Folders.writeAtomically(
                file,
                Json.pretty(secrets.scrub(Json.object(
                        "formatVersion",
                        Stored.FORMAT_VERSION,
                        "kind",
                        KIND,
                        "entries",
                        baseline.entries(),
                        "gaps",
                        Objects.requireNonNullElse(baseline.gaps(), List.of())))));
    }
}
