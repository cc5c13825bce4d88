package dev.mcprace.container;

import com.github.dockerjava.api.DockerClient;
import com.github.dockerjava.api.model.Bind;
import com.github.dockerjava.api.model.ContainerConfig;
import com.github.dockerjava.api.model.HostConfig;
import dev.mcprace.target.RuntimeHook;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** The hooks in a container. The scripts are copied, so that it starts even if the engine cannot see the channel. */
record ContainerHook(DockerClient docker, RuntimeHook hook) {
    private static final String SCRIPTS = "/.mcprace/";
    private static final String CHANNEL = "/.mcprace-channel";

    /** Gives the container's variables. Ours would displace the image's own of the same names, so those are among them. */
    Map<String, String> mount(HostConfig host, String image, Map<String, String> env, String state) {
        host.withBinds(new Bind(hook.sharedChannel().toString(), new com.github.dockerjava.api.model.Volume(CHANNEL)));
        Map<String, String> all = new LinkedHashMap<>();
        Optional.ofNullable(docker.inspectImageCmd(image).exec().getConfig()).map(ContainerConfig::getEnv).stream()
                .flatMap(Stream::of)
                .map(variable -> variable.split("=", 2))
                .filter(parts -> parts.length == 2)
                .forEach(parts -> all.put(parts[0], parts[1]));
        all.putAll(env);
        return RuntimeHook.variables(all, SCRIPTS, ":", CHANNEL, state);
    }

    void copyScripts(String container) throws IOException {
        ByteArrayOutputStream archive = new ByteArrayOutputStream();
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(archive)) {
            for (String name : RuntimeHook.SCRIPTS) {
                byte[] content = RuntimeHook.script(name);
                TarArchiveEntry entry = new TarArchiveEntry(SCRIPTS + name);
                entry.setSize(content.length);
                tar.putArchiveEntry(entry);
                tar.write(content);
                tar.closeArchiveEntry();
            }
        }
        docker.copyArchiveToContainerCmd(container)
                .withRemotePath("/")
                .withTarInputStream(new ByteArrayInputStream(archive.toByteArray()))
                .exec();
    }
}
