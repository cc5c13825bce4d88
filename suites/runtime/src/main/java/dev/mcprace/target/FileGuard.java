package dev.mcprace.target;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Folders;
import dev.mcprace.base.Json;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import dev.mcprace.target.DataSources.Source;
import dev.mcprace.target.OpenedFiles.Opened;
import dev.mcprace.world.CheapResets;
import dev.mcprace.world.Guard;
import dev.mcprace.world.Instance;
import dev.mcprace.world.Target;
import dev.mcprace.world.TargetSpec;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The guard over real files. {@code guard.cjs} and {@code mcprace_guard.py} get their orders in {@code MCPRACE_GUARD}, and
 * share a folder with us, whose lists have a JSON string on each line:
 *
 * <ul>
 *   <li>{@code loaded}: the ids of their processes
 *   <li>{@code read}: the older files that the server has read through them
 *   <li>{@code refused}: those that they have kept it from changing
 *   <li>{@code shown}, which we write: those whose records it shows
 * </ul>
 *
 * They refuse nothing until there is a file {@code armed-}, followed by the instance's tag or by {@code all}.
 */
final class FileGuard implements Guard {
    private static final String ADVICE =
            " Check how the server is told of {dir} or {database}: a misspelt variable is the usual cause.";
    private static final String ARMED = "armed-";

    private final Path folder = RealTarget.scratchFolder();
    private final long since = System.currentTimeMillis();
    private final Map<Path, Long> inputs = new LinkedHashMap<>();
    private final Set<RealInstance> early = new HashSet<>();
    private final TargetSpec described;
    private OpenedFiles opened = new OpenedFiles(folder.resolve("trace"));
    private @Nullable RealInstance watched;
    private int looks;
    private boolean tracesLookUps;
    private volatile boolean cleared;

    FileGuard(TargetSpec described) {
        this.described = described;
    }

    @Override
    public Target target(TargetSpec spec) {
        return new GuardedTarget(ordered(spec, spec.command()), this::arm) {
            @Override
            public void startAhead(int count) {
                super.startAhead(cleared ? count : 0);
            }

            @Override
            public CheapResets cheapResets() {
                return target.cheapResetsOnce(() -> cleared);
            }

            /** The next fork or reload has the same tag, and may do at its start what a launched server may. */
            @Override
            public void retire(Instance instance) {
                if (((RealInstance) instance).child() instanceof Life life) {
                    target.retire(instance, () -> Folders.delete(folder.resolve(flag(life))));
                } else {
                    super.retire(instance);
                }
            }

            /** A process that was started ahead and never used may still save as it ends. */
            @Override
            public void close() {
                try {
                    write(ARMED + "all", "");
                } finally {
                    super.close();
                    Folders.delete(folder.resolve(ARMED + "all"));
                }
            }
        };
    }

    @Override
    public Target watched(TargetSpec spec, boolean traced) {
        opened = new OpenedFiles(folder.resolve("trace-" + ++looks));
        watched = null;
        TargetSpec launched = ordered(spec, traced ? opened.tracing(spec.command(), tracesLookUps) : spec.command());
        return new GuardedTarget(launched, this::watch) {
            @Override
            public Instance fresh() {
                Optional.ofNullable(watched).ifPresent(earlier -> opened.catchUp(earlier.dir(), true));
                return super.fresh();
            }

            @Override
            public void startAhead(int count) {
                // One trace is of one process at a time.
            }
        };
    }

    private void watch(RealInstance instance) {
        opened.catchUp(instance.dir(), instance.equals(watched));
        watched = instance;
        arm(instance);
    }

    private void arm(RealInstance instance) {
        if (!cleared) {
            early.add(instance);
        }
        write(flag(instance.child()), "");
    }

    private static String flag(Child child) {
        return ARMED + ((LocalProcess) (child instanceof Life life ? life.origin() : child)).tag();
    }

    private TargetSpec ordered(TargetSpec spec, List<String> command) {
        Map<String, String> env = new LinkedHashMap<>(spec.env());
        if (spec.hooked()) {
            env.put("MCPRACE_GUARD_STATE", spec.hasFolder() ? TargetSpec.DIR : "");
            env.put(
                    "MCPRACE_GUARD",
                    Json.write(Json.object(
                            "folder", folder.toString(),
                            "since", since,
                            "disposable", OutsideFiles.DISPOSABLE.pattern(),
                            "code", OutsideFiles.CODE.pattern())));
        }
        return new TargetSpec(
                command,
                spec.url(),
                env,
                spec.headers(),
                spec.cwd(),
                spec.setup(),
                spec.container(),
                spec.backends(),
                spec.users(),
                spec.secrets(),
                spec.noHooks(),
                spec.sandbox());
    }

    @Override
    public Optional<String> objection(List<JsonNode> shown, String ownWords) {
        Optional<String> objection = judge(shown, ownWords);
        cleared = objection.isEmpty();
        if (!cleared) {
            // A server that is asked to end may save first.
            early.forEach(instance -> instance.child().processes().forEach(ProcessHandle::destroyForcibly));
        }
        early.clear();
        return objection;
    }

    private Optional<String> judge(List<JsonNode> shown, String ownWords) {
        RealInstance instance = requireNonNull(watched);
        List<ProcessHandle> processes = instance.child().processes();
        opened.catchUp(instance.dir(), true);
        if (!opened.traced()) {
            opened.addHeld(processes);
        }
        Set<String> hooked = hookedThreads(processes);
        Set<String> read = Set.copyOf(listed("read"));
        DataSources sources = new DataSources(
                described, instance.dir(), processes, opened, this::isOlder, !hooked.isEmpty(), shown, ownWords);
        List<Source> found = sources.found();
        // It may have found {dir} empty by a look-up, which only a slower trace shows.
        if (!found.isEmpty() && opened.traced() && !sources.usesFolder() && !tracesLookUps) {
            tracesLookUps = true;
            processes.forEach(ProcessHandle::destroyForcibly);
            throw new LookAgain();
        }
        // Where the way to a file leads through a hook, so does a write, and samples that are only read do no harm.
        Map<Boolean, List<Source>> guarded = found.stream()
                .collect(Collectors.partitioningBy(
                        source -> read.contains(source.opened().file().toString())
                                || source.opened().onlyReadBy(hooked)));
        write(
                "shown",
                requireNonNull(guarded.get(true)).stream()
                        .map(source ->
                                Json.write(Json.tree(source.opened().file().toString())) + "\n")
                        .collect(Collectors.joining()));
        sources.inputs().stream()
                .filter(file -> file.toFile().lastModified() < since)
                .forEach(file -> inputs.put(file, file.toFile().lastModified()));
        return requireNonNull(guarded.get(false)).stream()
                .findFirst()
                .map(source -> "no write was sent, since a fresh server " + source.evidence() + " "
                        + source.opened().file() + ". That is outside {dir}, and no hook can protect it." + ADVICE
                        + " If those are samples, give them by start-folder, or take away the file's write permission.")
                .or(() -> Optional.of(
                                "no write was sent, since a fresh server lists records that are neither in its"
                                        + " program nor in {dir}, and so may be yours." + ADVICE
                                        + " If they are samples, give them by start-folder, or install strace to show where they come from.")
                        .filter(why -> hooked.isEmpty() && sources.unexplained()));
    }

    /** The ids under which strace knows the processes that have loaded a guard. */
    private Set<String> hookedThreads(List<ProcessHandle> processes) {
        return processes.stream()
                .map(process -> Long.toString(process.pid()))
                .filter(listed("loaded")::contains)
                .flatMap(id -> Stream.concat(
                        Stream.of(id),
                        Stream.of(Objects.requireNonNullElse(new File("/proc/" + id + "/task").list(), new String[0]))))
                .collect(Collectors.toSet());
    }

    /** A server may save its store as it starts, so the time of the last change does not settle it. */
    private boolean isOlder(Opened one) {
        return one.file().toFile().lastModified() < since
                || (one.existed() && Files.isRegularFile(one.file()))
                || OutsideFiles.birthMillis(one.file()) < since;
    }

    @Override
    public Optional<String> breach() {
        return listed("refused").stream()
                .findFirst()
                .map(file -> "the server tried to change " + Text.clip(file, 500)
                        + ", which is outside {dir} and older than this run. The hook refused, and mcprace has stopped."
                        + ADVICE)
                .or(() -> inputs.entrySet().stream()
                        .filter(input -> input.getKey().toFile().lastModified() != input.getValue())
                        .findFirst()
                        .map(input ->
                                input.getKey() + " has changed during the run. The server reads it, and it is outside"
                                        + " {dir}, so mcprace has stopped." + ADVICE));
    }

    private List<String> listed(String list) {
        return OutsideFiles.text(folder.resolve(list))
                .lines()
                .map(Json::parse)
                .filter(JsonNode::isTextual)
                .map(JsonNode::asText)
                .toList();
    }

    private void write(String name, String content) {
        try {
            Files.writeString(folder.resolve(name), content, UTF_8);
        } catch (IOException e) {
            throw new SetupException("cannot write to " + folder + ": " + SetupException.reason(e), e);
        }
    }

    @Override
    public void close() {
        Folders.delete(folder);
    }
}
