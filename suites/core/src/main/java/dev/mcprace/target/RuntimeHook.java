package dev.mcprace.target;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Folders;
import dev.mcprace.base.Json;
import dev.mcprace.base.Resources;
import dev.mcprace.base.RunStamp;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import dev.mcprace.base.Threads;
import dev.mcprace.history.TraceEntry;
import dev.mcprace.world.Deadline;
import dev.mcprace.world.Hook;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The hooks for Node.js and Python. The environment loads them, and they talk to us through files in a channel folder:
 * we write {@code plan}, and they add to {@code processes} and {@code trace}.
 */
public final class RuntimeHook implements Hook {
    public static final List<String> SCRIPTS = List.of(
            "hook.cjs",
            "sitecustomize.py",
            "guard.cjs",
            "mcprace_guard.py",
            "reload.cjs",
            "reload-life.cjs",
            "reload-loader.cjs",
            "mcprace_fork.py");
    private static final long MEASURING_MILLIS = 2000;
    private static final int LONGEST_TEXT = 500;

    private final Path folder;
    private final Path channel;
    private final Tail trace;
    private final Tail greetings;
    private final Map<Long, String> runtimes = new HashMap<>();
    private int plans;

    private RuntimeHook(Path folder) throws IOException {
        this.folder = folder;
        channel = Files.createDirectory(folder.resolve("channel"));
        for (String script : SCRIPTS) {
            Files.write(folder.resolve(script), script(script));
        }
        trace = new Tail(Files.createFile(channel.resolve("trace")));
        greetings = new Tail(Files.createFile(channel.resolve("processes")));
    }

    /** Null if the disk is full. The run goes on without, and its report says that no hook saw anything. */
    static @Nullable RuntimeHook beside(Path dir) {
        Path folder = null;
        try {
            folder =
                    Files.createTempDirectory(requireNonNull(dir.getParent()), "mcprace-hook-" + RunStamp.ours() + "-");
            return new RuntimeHook(folder);
        } catch (IOException e) {
            Optional.ofNullable(folder).ifPresent(Folders::delete);
            return null;
        }
    }

    public static byte[] script(String name) {
        return Resources.bytes(RuntimeHook.class, name);
    }

    /** For a container, whose user may be anyone. The folder above it keeps this machine's other users out. */
    public Path sharedChannel() {
        Stream.of(channel, trace.file, greetings.file).map(Path::toFile).forEach(file -> {
            file.setReadable(true, false);
            file.setWritable(true, false);
        });
        channel.toFile().setExecutable(true, false);
        return channel;
    }

    Map<String, String> addedTo(Map<String, String> env, String state) {
        return variables(env, folder + File.separator, File.pathSeparator, channel.toString(), state);
    }

    /** The server's variables with ours, where the scripts lie under this prefix. What the user has set still applies. */
    public static Map<String, String> variables(
            Map<String, String> env, String prefix, String separator, String channel, String state) {
        Map<String, String> all = new LinkedHashMap<>(env);
        // Node reads a quoted option much as JSON reads a string.
        all.merge(
                "NODE_OPTIONS",
                "--require " + Json.write(Json.tree(prefix + SCRIPTS.get(0))),
                (own, ours) -> ours + " " + own);
        all.merge("PYTHONPATH", prefix, (own, ours) -> own.isEmpty() ? ours : ours + separator + own);
        all.put("MCPRACE_HOOK", channel);
        all.put("MCPRACE_HOOK_STATE", state);
        return all;
    }

    /** The runtime of each process that has loaded a hook. */
    Map<Long, String> runtimes() {
        greetings.lines().stream()
                .map(Json::parse)
                .forEach(greeting -> runtimes.put(
                        greeting.path("pid").asLong(), greeting.path("runtime").asText()));
        return runtimes;
    }

    @Override
    public boolean begin(String point, boolean truncated, long millis) {
        if (runtimes().isEmpty()) {
            return false;
        }
        trace.empty();
        plans++;
        plan(point, truncated, millis);
        return true;
    }

    private void plan(String point, boolean truncated, long millis) {

        try {
            Path draft = Files.writeString(
                    folder.resolve("draft"),
                    Json.write(Json.object("id", plans, "point", point, "truncated", truncated, "millis", millis)),
                    UTF_8);
            draft.toFile().setReadable(true, false);
            Files.move(draft, channel.resolve("plan"), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new SetupException("cannot write to " + channel + ": " + SetupException.reason(e), e);
        }
    }

    @Override
    public List<TraceEntry> take() {
        return trace.lines().stream()
                .map(Json::parse)
                .flatMap(RuntimeHook::entry)
                .toList();
    }

    private static Stream<TraceEntry> entry(JsonNode json) {
        return Stream.of(TraceEntry.Kind.values())
                .filter(kind -> kind.name().equalsIgnoreCase(json.path("kind").asText()))
                .map(kind -> new TraceEntry(
                        kind,
                        Text.clip(json.path("path").asText(), LONGEST_TEXT),
                        Text.clip(json.path("file").asText(), LONGEST_TEXT),
                        json.path("line").asInt(),
                        Text.clip(json.path("point").asText(), LONGEST_TEXT),
                        json.path("rank").asInt(),
                        json.path("truncates").asBoolean(),
                        json.path("blocking").asBoolean(),
                        json.path("held").asBoolean()));
    }

    @Override
    public void release() {
        plan("", false, 0);
    }

    @Override
    public void end() {
        Folders.delete(channel.resolve("plan"));
    }

    /** A process's size is what it holds only if it frees its garbage at once, as Python does. Node.js is asked. */
    Optional<Long> liveBytes(ProcessHandle process) {
        return switch (runtimes().getOrDefault(process.pid(), "")) {
            case "python" -> Usage.of(List.of(process)).map(Usage::residentBytes);
            case "node" -> heap(process.pid());
            default -> Optional.empty();
        };
    }

    private Optional<Long> heap(long pid) {
        Path answer = channel.resolve("heap-" + pid);
        try {
            Files.deleteIfExists(answer);
            Files.createFile(channel.resolve("measure-" + pid));
            for (Deadline enough = SystemClock.INSTANCE.in(MEASURING_MILLIS);
                    !Files.exists(answer) && !enough.passed(); ) {
                Threads.sleep(2);
            }
            return Optional.of(Json.parse(Files.readString(answer)).asLong());
        } catch (IOException silent) {
            return Optional.empty();
        }
    }

    Path folder() {
        return folder;
    }

    boolean isNamedIn(String text) {
        return text.contains(folder.toString());
    }

    void delete() {
        Folders.delete(folder);
    }
}
