package dev.mcprace.target;

import dev.mcprace.base.SetupException;
import dev.mcprace.world.Container;
import dev.mcprace.world.TargetSpec;
import java.nio.file.Path;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Starts containers. It is a service, so that those who need none do not carry Testcontainers. */
public interface Launcher {
    /** Finds the engine, and builds or pulls the image. Only the first call costs anything. */
    void prepare(Container container);

    /** Returns at once; a failure to start shows as an exit. The folder's contents are the volume's first files. */
    Child launch(TargetSpec spec, Path dir, boolean ownsDir, int hostPort, @Nullable RuntimeHook hook);

    static Launcher installed() {
        return ServiceLoader.load(Launcher.class, Launcher.class.getClassLoader())
                .findFirst()
                .orElseThrow(
                        () -> new SetupException("containers need dev.mcprace:mcprace-container on the class path"));
    }
}
