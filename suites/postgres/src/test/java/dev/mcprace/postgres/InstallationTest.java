package dev.mcprace.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InstallationTest {
    @TempDir
    Path root;

    private File folder(String name, String... programs) throws IOException {
        Path folder = Files.createDirectory(root.toRealPath().resolve(name));
        for (String program : programs) {
            Files.createFile(folder.resolve(program)).toFile().setExecutable(true);
        }
        return folder.toFile();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ".exe"})
    void clientProgramsDoNotHideAServer(String suffix) throws IOException {
        File client = folder("client", "initdb" + suffix);
        File whole = folder("whole", "initdb" + suffix, "postgres" + suffix);

        assertThat(Installation.first(Stream.of(client, whole), !suffix.isEmpty())
                        .map(Installation::postgres))
                .contains(whole.toPath().resolve("postgres" + suffix));
    }

    @Test
    void windowsIsNotAskedForMmap() {
        assertThat(Installation.settings(true)).noneMatch(setting -> setting.contains("mmap"));
        assertThat(Installation.settings(false)).contains("--dynamic_shared_memory_type=mmap");
    }
}
