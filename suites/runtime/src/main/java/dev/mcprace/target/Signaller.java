package dev.mcprace.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcprace.base.SetupException;
import java.io.IOException;

/**
 * Signals a process tree through a shell that is already running, since starting one takes longer than a burst lasts.
 * When its input ends, even because we were killed, it thaws the tree.
 */
final class Signaller implements AutoCloseable {
    private static final long EXIT_MILLIS = 1000;

    private final Process shell;

    Signaller() {
        try {
            shell = new ProcessBuilder(
                            "/bin/sh",
                            "-c",
                            "trap '' INT TERM HUP PIPE; while read -r name ids; do last=$ids; kill -s $name -- $ids; echo; done; kill -s CONT -- $last")
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
        } catch (IOException e) {
            throw new SetupException("cannot signal the server: " + SetupException.reason(e), e);
        }
    }

    /** Returns once the signal has been sent. */
    synchronized void send(String name, String ids) {
        try {
            shell.getOutputStream().write((name + " " + ids + "\n").getBytes(UTF_8));
            shell.getOutputStream().flush();
            if (shell.getInputStream().read() < 0) {
                throw new IOException("the shell has ended");
            }
        } catch (IOException e) {
            throw new SetupException("cannot signal the server: " + SetupException.reason(e), e);
        }
    }

    @Override
    public synchronized void close() {
        shell.destroyForcibly();
        LocalProcess.awaitExit(shell, EXIT_MILLIS);
    }
}
