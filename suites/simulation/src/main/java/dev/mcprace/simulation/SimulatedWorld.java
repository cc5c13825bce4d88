package dev.mcprace.simulation;

import dev.mcprace.fixtures.generated.Blueprint;
import dev.mcprace.world.Clock;
import dev.mcprace.world.Instance;
import dev.mcprace.world.StateStore;
import dev.mcprace.world.Target;
import dev.mcprace.world.TargetSpec;
import dev.mcprace.world.World;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A world whose only program is the fixture server. The same seed and the same calls give the same history. It belongs
 * to one thread; run several worlds to use several.
 */
public final class SimulatedWorld implements World {
    /** Stands in for the user's shell. */
    public interface Shell {
        Instance.Finished run(String command, StateStore store);
    }

    private final Machine machine;

    /** No shell command is found in it. */
    public SimulatedWorld(long seed) {
        this(seed, (command, store) -> new Instance.Finished(127, "not found: " + command));
    }

    public SimulatedWorld(long seed, Shell shell) {
        this.machine = new Machine(seed, shell);
    }

    /** The target of a generated server. */
    public static TargetSpec spec(Blueprint blueprint) {
        return spec(blueprint.options(), blueprint.url());
    }

    /** The target for the fixture's options, with "http" or "sse" as the first word for those transports. */
    public static TargetSpec spec(String options) {
        List<String> words = new ArrayList<>(List.of(options.strip().split(" +")));
        words.remove("");
        String transport =
                !words.isEmpty() && List.of("http", "sse").contains(words.get(0)) ? words.remove(0) : "stdio";
        words.addAll(List.of("--transport", transport, "--port", TargetSpec.PORT, "--dir", TargetSpec.DIR));
        String path = transport.equals("sse") ? "/sse" : "/mcp";
        return spec(words, transport.equals("stdio") ? null : "http://127.0.0.1:" + TargetSpec.PORT + path);
    }

    private static TargetSpec spec(List<String> options, @Nullable String url) {
        List<String> command = Stream.concat(Stream.of(SimulatedProcess.PROGRAM), options.stream())
                .toList();
        return new TargetSpec(command, url, Map.of(), Map.of(), null);
    }

    /** Each start takes this long on one of two cores, and waits for a free one. */
    public SimulatedWorld startingIn(Duration time) {
        machine.competingStartNanos = time.toNanos();
        return this;
    }

    /** How many processes have been started. */
    public int starts() {
        return machine.starts;
    }

    @Override
    public Clock clock() {
        return machine.clock;
    }

    /** The command is {@code fixture} and its options, or what {@code FixtureServer.command} gives. */
    @Override
    public Target target(TargetSpec spec) {
        return new SimulatedTarget(machine, spec);
    }

    @Override
    public int socketBytes() {
        return HttpCall.SOCKET_BYTES;
    }

    @Override
    public boolean exiting() {
        return false;
    }
}
