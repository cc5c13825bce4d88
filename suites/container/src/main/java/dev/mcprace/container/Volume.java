package dev.mcprace.container;

import static java.util.Objects.requireNonNull;

import com.github.dockerjava.api.DockerClient;
import com.github.dockerjava.api.exception.DockerException;
import com.github.dockerjava.api.model.Mount;
import com.github.dockerjava.api.model.MountType;
import com.github.dockerjava.api.model.VolumeOptions;
import dev.mcprace.base.Folders;
import dev.mcprace.base.Limit;
import dev.mcprace.base.SetupException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/**
 * {dir} in a container: a named volume, mounted at the scratch folder's own path. Files go in and out through the
 * engine, so it does not matter which user wrote them, or whether the engine can see this machine's disk.
 */
final class Volume {
    static final Map<String, String> LABELS = Map.of("dev.mcprace", "true");

    private final DockerClient docker;
    private final Path dir;
    private final boolean owned;

    Volume(DockerClient docker, Path dir, boolean owned) {
        this.docker = docker;
        this.dir = dir;
        this.owned = owned;
    }

    private String name() {
        return String.valueOf(dir.getFileName());
    }

    String mountPoint() {
        return File.separatorChar == '/' ? dir.toString() : "/" + name();
    }

    Mount mount() {
        return new Mount()
                .withType(MountType.VOLUME)
                .withSource(name())
                .withTarget(mountPoint())
                .withVolumeOptions(new VolumeOptions().withLabels(LABELS));
    }

    /** Copies the starting files in, writable by any user. */
    void fill(String container) throws IOException {
        if (!owned) {
            return;
        }
        ByteArrayOutputStream archive = new ByteArrayOutputStream();
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(archive);
                Stream<Path> paths = Files.walk(dir)) {
            tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
            for (Path path : paths.toList()) {
                boolean folder = Files.isDirectory(path);
                byte[] content = folder ? new byte[0] : Files.readAllBytes(path);
                TarArchiveEntry entry =
                        new TarArchiveEntry(requireNonNull(dir.getParent()).relativize(path) + (folder ? "/" : ""));
                entry.setMode(folder ? 0777 : 0666);
                entry.setSize(content.length);
                tar.putArchiveEntry(entry);
                tar.write(content);
                tar.closeArchiveEntry();
            }
        }
        docker.copyArchiveToContainerCmd(container)
                .withRemotePath(mountPoint().replaceFirst("[^/]*$", ""))
                .withTarInputStream(new ByteArrayInputStream(archive.toByteArray()))
                .exec();
    }

    /** Replaces the scratch folder's contents with the volume's. A link becomes a file that names it, so none can lead out. */
    void fetch(String container) {
        Folders.empty(dir);
        long bytes = 0;
        try (TarArchiveInputStream tar = new TarArchiveInputStream(
                docker.copyArchiveFromContainerCmd(container, mountPoint()).exec())) {
            TarArchiveEntry entry = tar.getNextEntry();
            for (int count = 0; entry != null; count++, entry = tar.getNextEntry()) {
                Path path = dir.resolveSibling(entry.getName()).normalize();
                bytes += entry.getSize();
                if (count > Limit.FILES.get() || bytes > Limit.FILE_BYTES.get() || !path.startsWith(dir)) {
                    throw new SetupException("the container's {dir} holds " + Limit.FILES.passed() + " files, or "
                            + Limit.FILE_BYTES.passed());
                }
                Path original = dir.resolveSibling(entry.getLinkName()).normalize();
                if (entry.isDirectory()) {
                    Files.createDirectories(path);
                } else if (entry.isLink() && original.startsWith(dir)) {
                    Files.copy(original, path);
                } else if (entry.isSymbolicLink()) {
                    Files.writeString(path, "link to " + entry.getLinkName());
                } else {
                    Files.write(path, tar.readAllBytes());
                }
            }
        } catch (IOException | DockerException e) {
            // A file that changes while it is copied breaks the archive. This look then differs from the next, as it
            // should.
            Folders.writeAtomically(dir.resolve("unreadable-" + System.nanoTime()), "");
        }
    }

    void remove() {
        if (owned) {
            docker.removeVolumeCmd(name()).exec();
        }
    }
}
