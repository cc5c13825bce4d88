package dev.mcprace.target;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Folders;
import dev.mcprace.base.Json;
import dev.mcprace.base.Resources;
import dev.mcprace.base.RunStamp;
import dev.mcprace.base.Text;
import dev.mcprace.history.TraceEntry;
import dev.mcprace.world.Hook;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * The hooks for Node.js and Python. The environment loads them, and they talk to us over a {@link HookChannel}.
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
            "mcprace_fork.py",
            "node/awaits.cjs",
            "node/channel.cjs",
            "node/comparisons.cjs",
            "node/files.cjs",
            "node/resources.cjs",
            "node/schedule.cjs",
            "node/session.cjs",
            "node/sockets.cjs",
            "node/source.cjs",
            "mcprace_hook/__init__.py",
            "mcprace_hook/channel.py",
            "mcprace_hook/comparisons.py",
            "mcprace_hook/files.py",
            "mcprace_hook/loops.py",
            "mcprace_hook/plan.py",
            "mcprace_hook/schedule.py",
            "mcprace_hook/source.py",
            "mcprace_hook/tasks.py",
            "mcprace_hook/threads.py");
    private static final int MOST_EXCUSES = 3;
    private static final int MOST_FRAMES = 20;
    private static final int MOST_UNTAKEN = 10_000;
    private static final int LONGEST_TEXT = 500;

    private final Path folder;
    private final HookChannel channel;
    private final List<Seen> seen = new ArrayList<>();
    private final Set<String> excuses = new LinkedHashSet<>();
    private final Map<Long, Activity> activities = new HashMap<>();
    private final Map<Long, Long> heaps = new HashMap<>();
    private boolean planned;

    private RuntimeHook(Path folder) throws IOException {
        this.folder = folder;
        for (String script : SCRIPTS) {
            Files.createDirectories(folder.resolve(script).getParent());
            Files.write(folder.resolve(script), script(script));
        }
        channel = new HookChannel(Files.createDirectory(folder.resolve("channel")), this::hear);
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
        return channel.shared();
    }

    Map<String, String> addedTo(Map<String, String> env, String state) {
        return variables(env, folder + File.separator, File.pathSeparator, channel.folder.toString(), state);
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

    /** The runtime of each process that has connected. */
    synchronized Map<Long, String> runtimes() {
        return channel.runtimes();
    }

    @Override
    public synchronized boolean begin(String point, boolean truncated, long millis) {
        planned = !channel.runtimes().isEmpty();
        if (planned) {
            channel.order(Json.object("do", "begin", "point", point, "truncated", truncated, "millis", millis));
        }
        seen.clear();
        activities.clear();
        return planned;
    }

    @Override
    public boolean inside() {
        return !runtimes().isEmpty();
    }

    @Override
    public synchronized void admit(String call, long horizonMillis) {
        order(Json.object("do", "admit", "call", call, "horizon", horizonMillis), Activity.EXPECTING);
    }

    @Override
    public synchronized void release() {
        order(Json.object("do", "release"), Activity.BUSY);
    }

    /** Each process that follows the calls will tell what they do now. Until then, this is assumed. */
    private void order(ObjectNode order, Activity assumed) {
        channel.announce(order);
        activities.replaceAll((pid, before) -> before == Activity.UNSEEN ? before : assumed);
        channel.awaitAnswers();
    }

    @Override
    public synchronized void end() {
        if (planned) {
            channel.announce(Json.object("do", "end"));
        }
        planned = false;
    }

    @Override
    public synchronized List<Seen> take() {
        channel.listen();
        List<Seen> taken = List.copyOf(seen);
        seen.clear();
        return taken;
    }

    @Override
    public synchronized Activity activity() {
        activities.keySet().retainAll(channel.connected());
        return activities.values().stream().min(Comparator.naturalOrder()).orElse(Activity.UNSEEN);
    }

    @Override
    public synchronized List<String> excuses() {
        channel.listen();
        return List.copyOf(excuses);
    }

    private void hear(HookChannel.Heard heard) {
        JsonNode json = heard.json();
        if (json.has("standsDown") && excuses.size() < MOST_EXCUSES) {
            excuses.add(text(json, "standsDown") + ".");
        }
        if (json.has("bytes")) {
            heaps.put(heard.pid(), json.path("bytes").asLong());
        }
        named(Activity.values(), json.path("activity"))
                .filter(activity -> heard.current() || activity == Activity.UNSEEN)
                .ifPresent(activity -> activities.put(heard.pid(), activity));
        named(TraceEntry.Kind.values(), json.path("kind"))
                .filter(kind -> planned && seen.size() < MOST_UNTAKEN)
                .ifPresent(kind -> {
                    seen.add(new Seen(text(json, "call"), entry(kind, json)));
                    if (kind == TraceEntry.Kind.BEGAN) {
                        activities.merge(
                                heard.pid(), Activity.BUSY, (before, now) -> before == Activity.UNSEEN ? before : now);
                    }
                });
    }

    private static <E extends Enum<E>> Optional<E> named(E[] values, JsonNode name) {
        return Stream.of(values)
                .filter(value -> value.name().equalsIgnoreCase(name.asText()))
                .findFirst();
    }

    private static TraceEntry entry(TraceEntry.Kind kind, JsonNode json) {
        List<TraceEntry.Await> awaits = StreamSupport.stream(json.path("awaits").spliterator(), false)
                .limit(MOST_FRAMES)
                .map(await -> new TraceEntry.Await(
                        text(await, "file"),
                        await.path("line").asInt(),
                        text(await, "function"),
                        await.path("next").asInt()))
                .toList();
        List<TraceEntry.Frame> stack = json.path("stack")
                .valueStream()
                .limit(MOST_FRAMES)
                .map(frame -> new TraceEntry.Frame(
                        text(frame, "file"),
                        frame.path("line").asInt(),
                        frame.path("start").asInt()))
                .toList();
        return new TraceEntry(
                kind,
                text(json, "path"),
                text(json, "file"),
                json.path("line").asInt(),
                text(json, "point"),
                json.path("rank").asInt(),
                json.path("truncates").asBoolean(),
                json.path("blocking").asBoolean(),
                json.path("held").asBoolean(),
                awaits.isEmpty() ? null : awaits,
                stack.isEmpty() ? null : stack);
    }

    private static String text(JsonNode json, String field) {
        return Text.clip(json.path(field).asText(), LONGEST_TEXT);
    }

    /** A process's size is what it holds only if it frees its garbage at once, as Python does. Node.js is asked. */
    synchronized Optional<Long> liveBytes(ProcessHandle process) {
        return switch (runtimes().getOrDefault(Sandbox.ownId(process), "")) {
            case "python" -> Usage.of(List.of(process)).map(Usage::residentBytes);
            case "node" -> {
                heaps.clear();
                channel.order(Json.object("do", "measure"));
                yield Optional.ofNullable(heaps.get(Sandbox.ownId(process)));
            }
            default -> Optional.empty();
        };
    }

    Path folder() {
        return folder;
    }

    boolean isNamedIn(String text) {
        return text.contains(folder.toString());
    }

    synchronized void delete() {
        channel.close();
        Folders.delete(folder);
    }
}
