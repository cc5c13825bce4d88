package dev.mcprace.world;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.SetupException;
import dev.mcprace.history.Resource;
import dev.mcprace.history.Transport;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;

/** One life of a target: a launched server with its state store, or a server that was already running. */
public interface Instance extends AutoCloseable {
    /** How one of the user's commands ended. */
    record Finished(int code, String output) {
        /** The shell could not find or start the program. */
        public boolean neverRan() {
            return code == 126 || code == 127;
        }
    }

    /** Where its links, its stderr and its exit leave events. */
    Recorder recorder();

    StateStore store();

    Nemesis nemesis();

    Hook hook();

    /** The names of its processes that are still running, wherever they have moved to. */
    List<String> running();

    /** The command lines of those of its processes that have no child of their own. */
    default List<String> children() {
        return List.of();
    }

    /** What its processes hold, as far as that can be told. */
    Map<Resource, Long> holdings();

    /** The processor time that its processes have used, if that can be told. */
    default OptionalLong cpuMillis() {
        return OptionalLong.empty();
    }

    /** The text with this instance's {dir}, {port} and other placeholders. */
    String fill(String template);

    /** Waits until a launched HTTP server accepts connections. */
    void awaitListening(Duration patience);

    /** Throws {@link Link.Refused} if HTTP+SSE gives no event stream. */
    Link connect(Transport transport, int connection, int user, long patienceMillis);

    /** Carries the user's own operations, and records each as if it were a tool call with these params. */
    Link connectOperations(int connection, Function<JsonNode, ExternalCall> meaning);

    /** Runs a shell command that the user wrote. */
    Finished run(String command);

    /** Renews the limits on what one scenario may record. */
    void beginScenario();

    boolean alive();

    /** Gives a server that seems to be going down the time to do so, and its exit the time to be recorded. */
    void awaitExit(long millis);

    /** A failure to test it, with its exit code and the end of its stderr. */
    SetupException failure(String what);

    /** From now on an exit is our own doing, and is not recorded. */
    void expectExit();

    /** Ends the server and keeps its store. */
    void stop();

    @Override
    void close();
}
