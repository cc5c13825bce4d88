package dev.mcprace.container;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.github.dockerjava.api.DockerClient;
import com.github.dockerjava.api.async.ResultCallback;
import com.github.dockerjava.api.command.AttachContainerCmd;
import com.github.dockerjava.api.command.CreateContainerCmd;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import dev.mcprace.base.Threads;
import dev.mcprace.target.Child;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One container. It starts in the background, so that instances can be started ahead as processes are. */
final class RunningContainer implements Child {
    private static final int DID_NOT_START = 125;
    private static final long TERM_GRACE_MILLIS = 700;

    private static final long ENGINE_MILLIS = 30_000;
    private static final long STALLED_ENGINE_MILLIS = 1000;

    private final DockerClient docker;
    private final Volume volume;
    private final Conduit stdin = new Conduit();
    private final Conduit stdout = new Conduit();
    private final Conduit stderr = new Conduit();
    private final List<Closeable> attachments = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Integer> exitCode = new CompletableFuture<>();
    private final CompletableFuture<Boolean> started;
    private volatile @Nullable String id;
    private boolean frozen;
    private volatile boolean stalled;

    RunningContainer(DockerClient docker, CreateContainerCmd create, Volume volume, @Nullable ContainerHook hook) {
        this.docker = docker;
        this.volume = volume;
        this.started = Threads.supply(() -> start(create, hook));
    }

    private boolean start(CreateContainerCmd create, @Nullable ContainerHook hook) {
        try {
            String created = create.exec().getId();
            id = created;
            volume.fill(created);
            if (hook != null) {
                hook.copyScripts(created);
            }
            // Two attachments, or not reading one stream would hold up the other.
            attach(docker.attachContainerCmd(created).withStdOut(true).withStdIn(stdin.in()), stdout);
            attach(docker.attachContainerCmd(created).withStdErr(true), stderr);
            docker.startContainerCmd(created).exec();
            Threads.start(() -> awaitExit(created));
            return true;
        } catch (IOException | RuntimeException | InterruptedException e) {
            stderr.offer(("the container did not start: " + SetupException.reason(e) + "\n").getBytes(UTF_8));
            Stream.of(stdout, stderr).forEach(Conduit::end);
            exitCode.complete(DID_NOT_START);
            return false;
        }
    }

    private void attach(AttachContainerCmd command, Conduit conduit) throws InterruptedException {
        ResultCallback.Adapter<com.github.dockerjava.api.model.Frame> attachment = new ResultCallback.Adapter<>() {
            @Override
            public void onNext(com.github.dockerjava.api.model.Frame frame) {
                conduit.offer(frame.getPayload());
            }

            @Override
            public void close() throws IOException {
                conduit.end();
                super.close();
            }
        };
        attachments.add(attachment);
        command.withFollowStream(true).exec(attachment).awaitStarted(30, TimeUnit.SECONDS);
    }

    private void awaitExit(String container) {
        try {
            exitCode.complete(docker.waitContainerCmd(container).start().awaitStatusCode());
        } catch (RuntimeException removedMeanwhile) {
            exitCode.complete(DID_NOT_START);
        }
    }

    @Override
    public OutputStream stdin() {
        return stdin.out();
    }

    @Override
    public InputStream stdout() {
        return stdout.in();
    }

    @Override
    public InputStream stderr() {
        return stderr.in();
    }

    @Override
    public CompletableFuture<Integer> exitCode() {
        return exitCode;
    }

    @Override
    public boolean freezable() {
        return true;
    }

    @Override
    public synchronized void freeze() {
        frozen = true;
        attempt(container -> docker.pauseContainerCmd(container).exec());
    }

    @Override
    public synchronized void thaw() {
        unpause();
        // A server that is still paused would pass for one that hangs.
        requireEngine();
    }

    @Override
    public void send(Signal signal) {
        attempt(container ->
                docker.killContainerCmd(container).withSignal(signal.name()).exec());
    }

    private void unpause() {
        if (frozen) {
            attempt(container -> docker.unpauseContainerCmd(container).exec());
        }
        frozen = false;
    }

    @Override
    public void fetchFiles() {
        CompletableFuture<Boolean> fetched = Threads.supply(() -> {
            volume.fetch(requireNonNull(id));
            return true;
        });
        await(fetched);
        requireEngine();
        Threads.result(fetched);
    }

    private void requireEngine() {
        if (stalled) {
            throw new SetupException("the container engine did not answer in " + Text.seconds(ENGINE_MILLIS));
        }
    }

    @Override
    public synchronized void stop() {
        unpause();
        attempt(container ->
                docker.killContainerCmd(container).withSignal("TERM").exec());
        exitCode.copy()
                .completeOnTimeout(0, TERM_GRACE_MILLIS, TimeUnit.MILLISECONDS)
                .join();
        attempt(container -> docker.killContainerCmd(container).exec());
    }

    @Override
    public synchronized void discard() {
        await(started);
        Stream.of(stdin, stdout, stderr).forEach(Conduit::abandon);
        attempt(container -> docker.removeContainerCmd(container)
                .withForce(true)
                .withRemoveVolumes(true)
                .exec());
        attempt(container -> volume.remove());
        id = null;
        for (Closeable attachment : attachments) {
            try {
                attachment.close();
            } catch (IOException e) {
                // Its container has gone.
            }
        }
    }

    /** On another thread, which an interrupt cannot reach. The engine refuses if the container has ended already. */
    private void attempt(Consumer<String> action) {
        await(started);
        String container = id;
        if (container != null) {
            await(Threads.supply(() -> {
                action.accept(container);
                return true;
            }));
        }
    }

    /** An engine that has stalled once is not waited for at length again. */
    private void await(CompletableFuture<Boolean> request) {
        if (!request.handle((done, refused) -> true)
                .completeOnTimeout(false, stalled ? STALLED_ENGINE_MILLIS : ENGINE_MILLIS, TimeUnit.MILLISECONDS)
                .join()) {
            stalled = true;
        }
    }
}
