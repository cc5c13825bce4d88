package dev.mcprace.target;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.mcprace.base.Platform;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HeldFilesTest {
    @Test
    void filesAreRestoredOnlyWhileNoneIsOpen(@TempDir Path temporary) throws IOException {
        assumeTrue(Platform.HAS_PROC);
        Path dir = temporary.toRealPath();
        Path file = Files.writeString(dir.resolve("data"), "first");
        BooleanSupplier restore = new ScratchFolder(dir, () -> {}, () -> List.of(ProcessHandle.current())).checkpoint();

        try (OutputStream open = Files.newOutputStream(file)) {
            open.write('x');
            assertThat(restore.getAsBoolean()).isFalse();
            assertThat(file).hasContent("x");
        }
        assertThat(restore.getAsBoolean()).isTrue();
        assertThat(file).hasContent("first");
    }

    @Test
    void anOpenLogIsRestoredInPlaceAndStillTakesLines(@TempDir Path temporary) throws IOException {
        assumeTrue(Platform.HAS_PROC);
        Path dir = temporary.toRealPath();
        Path log = Files.writeString(Files.createDirectory(dir.resolve("logs")).resolve("server.log"), "started ");
        BooleanSupplier restore = new ScratchFolder(dir, () -> {}, () -> List.of(ProcessHandle.current())).checkpoint();

        try (OutputStream open = Files.newOutputStream(log, StandardOpenOption.APPEND)) {
            open.write('x');
            Path later = Files.writeString(log.resolveSibling("later"), "made since");
            assertThat(restore.getAsBoolean()).isTrue();
            open.write('y');
            assertThat(log).hasContent("started y");
            assertThat(later).doesNotExist();
        }
    }

    @Test
    void anOpenLogWithANameOutsideTheFolderIsLeftAlone(@TempDir Path temporary) throws IOException {
        assumeTrue(Platform.HAS_PROC);
        Path dir = Files.createDirectory(temporary.toRealPath().resolve("dir"));
        Path users = Files.writeString(temporary.resolve("diary"), "mine");
        BooleanSupplier restore = new ScratchFolder(dir, () -> {}, () -> List.of(ProcessHandle.current())).checkpoint();

        Path log = Files.createLink(dir.resolve("server.log"), users);
        try (OutputStream open = Files.newOutputStream(log, StandardOpenOption.APPEND)) {
            open.write('x');
            assertThat(restore.getAsBoolean()).isFalse();
            assertThat(users).hasContent("minex");
        }
    }
}
