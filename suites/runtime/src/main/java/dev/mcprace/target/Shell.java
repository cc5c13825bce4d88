package dev.mcprace.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcprace.base.Interrupted;
import dev.mcprace.base.IssuedSecrets;
import dev.mcprace.base.Platform;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import dev.mcprace.base.Threads;
import dev.mcprace.world.Instance;
import dev.mcprace.world.SecretNames;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Runs a command that the user wrote, with the user's own environment. */
public final class Shell {
    private static final long LIMIT_MILLIS = 60_000;
    private static final int MOST_OUTPUT_BYTES = 1 << 20;
    private static final int ENDED_BY_SIGNAL = 128;

    private final Strays strays = new Strays();
    private final Process process;

    private Shell(String command, Consumer<Map<String, String>> variables, boolean withErrors) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                Platform.WINDOWS ? List.of("cmd", "/c", command) : List.of("/bin/sh", "-c", command));
        builder.environment().put(Strays.VARIABLE, strays.tag);
        variables.accept(builder.environment());
        process = builder.redirectErrorStream(withErrors).start();
    }

    public static Instance.Finished run(String command) {
        return run(command, Map.of());
    }

    static Instance.Finished run(String command, Map<String, String> variables) {
        return run(command, inherited -> inherited.putAll(variables), true);
    }

    /** With any change to the variables that it inherits. */
    static Instance.Finished runWith(String command, Consumer<Map<String, String>> change) {
        return run(command, change, true);
    }

    /** Its output is its stdout alone, unless it fails. */
    static Instance.Finished ask(String command) {
        return run(command, inherited -> {}, false);
    }

    private static Instance.Finished run(String command, Consumer<Map<String, String>> variables, boolean withErrors) {
        Platform.requirePassable(command, "a command");
        Shell shell;
        try {
            shell = new Shell(command, variables, withErrors);
            Cleanup.watch(shell);
            shell.process.getOutputStream().close();
        } catch (IOException e) {
            throw new SetupException("cannot run '" + command + "': " + SetupException.reason(e), e);
        }
        Process process = shell.process;
        CompletableFuture<String> output = Threads.supply(() -> drain(process.getInputStream()));
        CompletableFuture<String> errors = Threads.supply(() -> drain(process.getErrorStream()));
        try {
            if (!process.waitFor(LIMIT_MILLIS, TimeUnit.MILLISECONDS)) {
                throw new SetupException("'" + command + "' did not end in " + Text.seconds(LIMIT_MILLIS));
            }
            CompletableFuture<String> said = withErrors || process.exitValue() == 0 ? output : errors;
            return new Instance.Finished(process.exitValue(), Threads.finishes(said, 1000) ? Threads.result(said) : "");
        } catch (InterruptedException e) {
            throw new Interrupted(e);
        } finally {
            // What a command that ended by itself has left running is meant to stay, as a restarted database is.
            if (process.isAlive() || process.exitValue() > ENDED_BY_SIGNAL) {
                shell.kill();
            }
            Cleanup.forget(shell);
        }
    }

    void kill() {
        if (process.isAlive()) {
            Stream.concat(process.descendants(), Stream.of(process.toHandle()))
                    .toList()
                    .forEach(ProcessHandle::destroyForcibly);
        }
        strays.end();
    }

    private static String drain(InputStream in) {
        try {
            String kept = new String(in.readNBytes(MOST_OUTPUT_BYTES), UTF_8);
            in.transferTo(OutputStream.nullOutputStream());
            SecretNames.inherited().values().stream().filter(kept::contains).forEach(IssuedSecrets::add);
            return kept.strip();
        } catch (IOException e) {
            return "";
        }
    }
}
