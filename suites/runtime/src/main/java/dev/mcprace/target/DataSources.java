package dev.mcprace.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.artifact.Snapshot;
import dev.mcprace.target.OpenedFiles.Opened;
import dev.mcprace.world.TargetSpec;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells a user's records from samples, by the files outside {dir} that a fresh server has taken them from. */
final class DataSources {
    /** @param evidence completes "the server ..." */
    record Source(Opened opened, String evidence) {}

    private static final int MOST_FILES = 500;

    private final TargetSpec spec;
    private final ShownValues shown;
    private final String stored;
    private final boolean usesFolder;
    private final List<Opened> candidates = new ArrayList<>();
    private final @Nullable ProgramText program;

    /** @param older whether a file was there before the run */
    DataSources(
            TargetSpec spec,
            Path dir,
            List<ProcessHandle> processes,
            OpenedFiles opened,
            Predicate<Opened> older,
            boolean hooked,
            List<JsonNode> payloads,
            String ownWords) {
        this.spec = spec;
        Snapshot state = Snapshot.of(dir);
        // What start-folder has put there may be a copy of the very file that the server uses instead.
        usesFolder = opened.usedFolder()
                || (spec.setup().folder() == null && !state.files().isEmpty());
        Path cwd = Path.of(Objects.toString(spec.cwd(), "").replace(TargetSpec.DIR, dir.toString()))
                .toAbsolutePath();
        stored = state.files().entrySet().stream()
                .map(file -> file.getKey() + "\n" + new String(file.getValue(), UTF_8))
                .collect(Collectors.joining("\n"));
        shown = new ShownValues(payloads, String.join("\n", ownWords, dir.toString(), usesFolder ? stored : ""));
        program = opened.traced() ? null : new ProgramText(processes, cwd);
        Stream<Opened> named = Stream.ofNullable(program)
                .flatMap(text -> text.namedFiles(home()).stream())
                .filter(file -> spec.setup().folder() == null
                        || !file.startsWith(
                                Path.of(spec.setup().folder()).toAbsolutePath().normalize()))
                // A hook knows what was read, unless native code has read it.
                .filter(file -> !hooked || OutsideFiles.isSqlite(file))
                .map(file -> Opened.untraced(file, false));
        Stream.concat(opened.all().stream(), named)
                .filter(one -> !one.file().startsWith(dir)
                        && !isOurs(one.file(), dir)
                        && OutsideFiles.mayHoldRecords(one.file()))
                .filter(one -> Files.isRegularFile(one.file())
                        || (one.inCall()
                                && Files.isDirectory(one.file())
                                && one.file().getParent() != null))
                .filter(older)
                .sorted(Comparator.comparing(one -> !one.inCall() && !OutsideFiles.isStore(one.file())))
                .limit(MOST_FILES)
                .forEach(candidates::add);
    }

    /** The folders of the hooks and the guard lie beside {dir}. */
    private static boolean isOurs(Path file, Path dir) {
        return file.toString().startsWith(dir.resolveSibling("mcprace-").toString());
    }

    private Path home() {
        return Path.of(spec.env()
                .getOrDefault(
                        "HOME", Objects.requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home"))));
    }

    /** If so, fewer files count as sources. */
    boolean usesFolder() {
        return usesFolder;
    }

    List<Source> found() {
        return candidates.stream()
                .flatMap(one -> evidence(one).map(why -> new Source(one, why)).stream())
                .toList();
    }

    private Optional<String> evidence(Opened one) {
        Path file = one.file();
        if (Files.isDirectory(file)) {
            String names =
                    String.join("\n", Objects.requireNonNullElse(file.toFile().list(), new String[0]));
            return Optional.of("lists what is in").filter(why -> shown.comeFrom(names));
        }
        if (file.toString().contains(File.separator + ".git" + File.separator)) {
            // Its contents are compressed. A launcher may ask git for a version, but not while a call is served.
            return Optional.of("works on the repository of").filter(why -> one.inCall());
        }
        if (shown.comeFrom(OutsideFiles.text(file))) {
            return Optional.of("shows records that are in");
        }
        if (one.writing() && (one.inCall() || OutsideFiles.isSqlite(file))) {
            return Optional.of("has opened for writing");
        }
        boolean instead = spec.hasFolder() && !usesFolder && OutsideFiles.isStore(file);
        return Optional.of("has not touched {dir}, and uses")
                .filter(why -> instead && (one.inCall() || shown.isEmpty()));
    }

    /** The files that it was seen only to read, which may yet turn out to be its store. */
    List<Path> inputs() {
        return candidates.stream()
                .filter(one -> !one.writing() && !one.threads().isEmpty() && Files.isRegularFile(one.file()))
                .map(Opened::file)
                .toList();
    }

    /** Without a trace, records have to be found in the program or in our own state to count as samples. */
    boolean unexplained() {
        ProgramText text = program;
        return text != null
                && !spec.backends().makesStores()
                && !spec.isGateway()
                && shown.listsStrangers(word -> stored.contains(word) || text.contains(word));
    }
}
