package dev.mcprace.recording;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcprace.base.SetupException;
import dev.mcprace.base.Threads;
import dev.mcprace.history.Event;
import dev.mcprace.report.RecordingFile;
import dev.mcprace.report.SecretFinder;
import dev.mcprace.report.Secrets;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.LongFunction;

/** Appends events to the recording, on a thread of its own. If that fails or falls behind, it stops and says so once. */
public final class Tape implements AutoCloseable {
    private static final long MOST_WAITING_CHARS = 64 << 20;
    private static final long FLUSHING_MILLIS = 15_000;

    private final Path file;
    private final Secrets secrets;
    private final boolean keepsSecrets;
    private final Consumer<String> warnings;
    private final String run = UUID.randomUUID().toString().substring(0, 8);
    private final long origin = System.nanoTime();
    private final BlockingQueue<Optional<Event>> queue = new LinkedBlockingQueue<>();
    private final java.util.concurrent.atomic.AtomicLong waitingChars = new java.util.concurrent.atomic.AtomicLong();
    private final AtomicBoolean stopped = new AtomicBoolean();
    private final CompletableFuture<Boolean> written;

    /** With {@code keepsSecrets}, only the given secrets are withheld, and none that is found in the traffic. */
    public Tape(Path file, Secrets secrets, boolean keepsSecrets, Consumer<String> warnings) {
        this.keepsSecrets = keepsSecrets;
        this.file = file;
        this.secrets = secrets;
        this.warnings = warnings;
        this.written = Threads.supply(this::write);
    }

    /** Before its bytes go on, so that a reply never comes ahead of its request. */
    synchronized void record(LongFunction<Event> stamped) {
        Event event = stamped.apply(System.nanoTime() - origin);
        if (waitingChars.addAndGet(size(event)) > MOST_WAITING_CHARS) {
            stop("it cannot be written fast enough");
        }
        if (!stopped.get()) {
            queue.add(Optional.of(event));
        }
    }

    private static int size(Event event) {
        return event instanceof Event.Sent sent
                ? sent.frame().text().length()
                : event instanceof Event.Received received
                        ? received.frame().text().length()
                        : 0;
    }

    void stop(String why) {
        if (!stopped.getAndSet(true)) {
            warnings.accept("the recording in " + file + " has stopped, and the traffic goes on: " + why);
        }
    }

    private boolean write() {
        try (OutputStream out = open()) {
            for (Optional<Event> event = queue.take(); event.isPresent(); event = queue.take()) {
                if (!keepsSecrets) {
                    secrets.addAll(new SecretFinder("").in(event.get()).found());
                }
                out.write(RecordingFile.line(run, event.get(), secrets).getBytes(UTF_8));
                waitingChars.addAndGet(-size(event.get()));
            }
        } catch (IOException | InterruptedException | RuntimeException e) {
            stop(SetupException.reason(e));
        }
        return true;
    }

    private OutputStream open() throws IOException {
        boolean continued = file.toFile().length() > 0;
        if (continued) {
            try (InputStream in = Files.newInputStream(file)) {
                if (!RecordingFile.isOne(new String(in.readNBytes(1000), UTF_8))) {
                    throw new IOException("that file is no recording, and is left as it is");
                }
            }
        }
        Files.createDirectories(file.toAbsolutePath().resolveSibling(""));
        if (file.toFile().createNewFile()
                && file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        }
        OutputStream out = new FileOutputStream(file.toFile(), true);
        out.write(((continued ? "\n" : "") + RecordingFile.header(run)).getBytes(UTF_8));
        return out;
    }

    @Override
    public void close() {
        queue.add(Optional.empty());
        Thread.interrupted();
        if (!Threads.finishes(written, FLUSHING_MILLIS)) {
            stop("its end could not be written in time");
        }
    }
}
