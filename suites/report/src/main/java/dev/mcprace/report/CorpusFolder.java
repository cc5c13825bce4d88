package dev.mcprace.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Folders;
import dev.mcprace.base.Json;
import dev.mcprace.fuzz.Corpus;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A corpus on disk: one file an entry, named by its content, so that folders from several runs simply add up. */
public final class CorpusFolder implements Corpus.Store {
    private static final String KIND = "corpus-entry";
    private static final Pattern OURS = Pattern.compile("[0-9a-f]{32}\\.json");

    private final Path folder;
    private final Secrets secrets;

    public CorpusFolder(Path folder, Secrets secrets) {
        this.folder = folder;
        this.secrets = secrets;
    }

    public List<Corpus.Entry> read() {
        Map<String, String> known = secrets.byName();
        return Stream.of(Objects.requireNonNullElse(folder.toFile().list(), new String[0]))
                .filter(OURS.asMatchPredicate())
                .sorted()
                .map(folder::resolve)
                .map(file -> read(file, known))
                .toList();
    }

    public static Corpus.Entry read(Path file) {
        return read(file, Map.of());
    }

    private static Corpus.Entry read(Path file, Map<String, String> secrets) {
        JsonNode json = Stored.upgraded(Stored.json(Stored.text(file), file, 1), KIND, file);
        return Stored.value(Withheld.refilled(json, secrets), Corpus.Entry.class, file.toString());
    }

    private String render(Corpus.Entry entry) {
        return secrets.named(Json.object("formatVersion", Stored.FORMAT_VERSION, "kind", KIND)
                        .<JsonNode>setAll((ObjectNode) Json.tree(entry)))
                + "\n";
    }

    private Path fileOf(String text) {
        return folder.resolve(
                UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString().replace("-", "") + ".json");
    }

    @Override
    public void put(Corpus.Entry entry) {
        String text = render(entry);
        Folders.writeAtomically(fileOf(text), text);
    }

    @Override
    public void remove(Corpus.Entry entry) {
        Folders.delete(fileOf(render(entry)));
    }
}
