package dev.mcprace.recording;

import dev.mcprace.base.Interrupted;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Threads;
import dev.mcprace.history.Event;
import dev.mcprace.history.Transport;
import dev.mcprace.target.Programs;
import dev.mcprace.wire.LineFramer;
import dev.mcprace.wire.Revision;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Runs the server as our child, with our own environment and stderr, and ends as it does. */
public final class StdioProxy {
    private static final long LAST_OUTPUT_MILLIS = 1000;

    private StdioProxy() {}

    /** Gives the server's exit code. */
    public static int run(List<String> command, InputStream in, OutputStream out, Tape tape) {
        Process server;
        try {
            server = new ProcessBuilder(Programs.resolved(
                            command, System.getenv(), Path.of("").toAbsolutePath()))
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
        } catch (IOException e) {
            throw new SetupException("cannot start '" + command.get(0) + "': " + SetupException.reason(e), e);
        }
        // The handshake says which revision it really is.
        tape.record(at -> new Event.Opened(at, 0, Transport.STDIO, Revision.V2025_03_26, List.of()));
        Threads.start(() -> pass(
                in,
                server.getOutputStream(),
                new LineFramer(frame -> tape.record(at -> new Event.Sent(at, 0, 0, List.of(), frame))),
                tape));
        CompletableFuture<Boolean> replies = Threads.supply(() -> pass(
                server.getInputStream(),
                out,
                new LineFramer(frame -> tape.record(at -> new Event.Received(at, 0, 0, frame, null))),
                tape));
        try {
            int code = server.waitFor();
            Threads.finishes(replies, LAST_OUTPUT_MILLIS);
            return code;
        } catch (InterruptedException e) {
            server.descendants().forEach(ProcessHandle::destroy);
            server.toHandle().destroy();
            throw new Interrupted(e);
        }
    }

    /** The end of one side is the end of the other, as it is with no proxy. */
    private static boolean pass(InputStream from, OutputStream to, LineFramer framer, Tape tape) {
        try (from;
                to) {
            Pump.copy(from, to, framer::feed, tape);
            return true;
        } catch (IOException hungUp) {
            return false;
        }
    }
}
