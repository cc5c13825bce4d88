package dev.mcprace.container;

import static java.util.Objects.requireNonNull;

import com.github.dockerjava.api.DockerClient;
import com.github.dockerjava.api.command.CreateContainerCmd;
import com.github.dockerjava.api.exception.NotFoundException;
import com.github.dockerjava.api.model.ExposedPort;
import com.github.dockerjava.api.model.HostConfig;
import com.github.dockerjava.api.model.LogConfig;
import com.github.dockerjava.api.model.PortBinding;
import dev.mcprace.base.Interrupted;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import dev.mcprace.target.Child;
import dev.mcprace.target.Launcher;
import dev.mcprace.target.RuntimeHook;
import dev.mcprace.world.Container;
import dev.mcprace.world.TargetSpec;
import java.io.File;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.dockerclient.DockerClientProviderStrategy;
import org.testcontainers.dockerclient.TransportConfig;
import org.testcontainers.utility.DockerImageName;

/** Finds the engine, gets the image, and starts containers of it. */
public final class DockerLauncher implements Launcher {
    private static final Map<Container, String> IMAGES = new ConcurrentHashMap<>();
    private static @Nullable DockerClient client;

    /** Not {@code DockerClientFactory.client()}, which fails where Ryuk's image cannot be pulled. */
    private static synchronized DockerClient docker() {
        if (client == null) {
            try {
                TransportConfig engine = DockerClientFactory.instance().getTransportConfig();
                String named = Objects.toString(System.getenv("DOCKER_HOST"), "");
                // Testcontainers would go on to another engine than the one that the user named.
                if (named.startsWith("unix:") && !URI.create(named).equals(engine.getDockerHost())) {
                    throw new IllegalStateException(named);
                }
                client = DockerClientProviderStrategy.getClientForConfig(engine);
            } catch (RuntimeException e) {
                throw new SetupException(
                        "no Docker engine was found. Start Docker, or point DOCKER_HOST at an engine; 'docker info' should then work.",
                        e);
            }
        }
        return client;
    }

    @Override
    public void prepare(Container container) {
        IMAGES.computeIfAbsent(
                container,
                key -> key.dockerfile() == null
                        ? pulled(requireNonNull(key.image()))
                        : built(new File(key.dockerfile()), key.image()));
    }

    private static String pulled(String image) {
        DockerClient docker = docker();
        try {
            try {
                return requireNonNull(docker.inspectImageCmd(image).exec().getId());
            } catch (NotFoundException absent) {
                DockerImageName name = DockerImageName.parse(image);
                docker.pullImageCmd(name.getUnversionedPart())
                        .withTag(name.getVersionPart())
                        .start()
                        .awaitCompletion();
                return image;
            }
        } catch (InterruptedException e) {
            throw new Interrupted(e);
        } catch (RuntimeException e) {
            throw new SetupException(
                    "the image '" + image
                            + "' is not here and could not be pulled. Build or pull it first, or use --dockerfile.\n"
                            + Text.clip(SetupException.reason(e), 300),
                    e);
        }
    }

    /** The image stays, under one name for each Dockerfile, as the cache for the next build. */
    private static String built(File given, @Nullable String name) {
        File dockerfile = given.isDirectory() ? new File(given, "Dockerfile") : given;
        if (!dockerfile.isFile()) {
            throw new SetupException("--dockerfile " + dockerfile + " is not a file");
        }
        DockerClient docker = docker();
        try {
            return docker.buildImageCmd()
                    .withDockerfile(dockerfile)
                    .withForcerm(true)
                    .withTags(Set.of(
                            name != null
                                    ? name
                                    : "mcprace-build:"
                                            + Integer.toHexString(
                                                    dockerfile.getPath().hashCode())))
                    .start()
                    .awaitImageId();
        } catch (RuntimeException e) {
            throw new SetupException(
                    dockerfile
                            + " did not build. It is built without BuildKit; if it needs that, build it yourself and use --image.\n"
                            + Text.clip(SetupException.reason(e), 600),
                    e);
        }
    }

    @Override
    public Child launch(TargetSpec spec, Path dir, boolean ownsDir, int hostPort, @Nullable RuntimeHook hook) {
        Container container = requireNonNull(spec.container());
        Volume volume = new Volume(docker(), dir, ownsDir);
        int port = container.port() == null ? hostPort : container.port();
        TargetSpec inside = spec.map(value ->
                value.replace(TargetSpec.DIR, volume.mountPoint()).replace(TargetSpec.PORT, Integer.toString(port)));
        boolean stdio = spec.url() == null;
        HostConfig host = HostConfig.newHostConfig()
                .withMounts(List.of(volume.mount()))
                .withLogConfig(new LogConfig(LogConfig.LoggingType.NONE))
                .withNetworkMode(container.network() != null ? container.network() : stdio ? "none" : "bridge");
        String image = requireNonNull(IMAGES.get(container));
        // Only an engine on this machine can share the hooks' channel with us.
        ContainerHook hooked = hook == null
                        || !"unix"
                                .equals(DockerClientFactory.instance()
                                        .getTransportConfig()
                                        .getDockerHost()
                                        .getScheme())
                ? null
                : new ContainerHook(docker(), hook);
        Map<String, String> env =
                hooked == null ? inside.env() : hooked.mount(host, image, inside.env(), volume.mountPoint());
        CreateContainerCmd create = docker().createContainerCmd(image)
                .withLabels(Volume.LABELS)
                .withHostConfig(host)
                .withEnv(env.entrySet().stream()
                        .map(variable -> variable.getKey() + "=" + variable.getValue())
                        .toList())
                .withTty(false)
                .withStdinOpen(true)
                .withStdInOnce(true)
                .withAttachStdin(true)
                .withAttachStdout(true)
                .withAttachStderr(true);
        if (!stdio) {
            create.withExposedPorts(ExposedPort.tcp(port));
            host.withPortBindings(new PortBinding(
                    com.github.dockerjava.api.model.Ports.Binding.bindIpAndPort("127.0.0.1", hostPort),
                    ExposedPort.tcp(port)));
        }
        if (!inside.command().isEmpty()) {
            create.withCmd(inside.command());
        }
        if (inside.cwd() != null) {
            create.withWorkingDir(inside.cwd());
        }
        return new RunningContainer(docker(), create, volume, hooked);
    }
}
