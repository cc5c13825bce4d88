package dev.mcprace.target;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.mcprace.base.RunStamp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LeftoversTest {
    /** No system gives out so high a process id. */
    private static final String DEAD = RunStamp.of(Integer.MAX_VALUE);

    @TempDir
    Path root;

    private Path filled(String name) throws IOException {
        return Files.writeString(Files.createDirectory(root.resolve(name)).resolve("file"), "data");
    }

    private void sweep() throws IOException {
        Leftovers.removeBeside(filled("mcprace-" + RunStamp.ours() + "-0").getParent());
    }

    @Test
    void onlyTheFoldersOfDeadRunsGo() throws IOException {
        List<Path> gone = List.of(filled("mcprace-" + DEAD + "-1f"), filled("mcprace-hook-" + DEAD + "-12"));
        List<Path> kept = List.of(
                filled("mcprace-" + RunStamp.ours() + "-1f"),
                filled("mcprace-" + DEAD.substring(0, 8) + "00000000-1f"),
                filled("mcprace-" + DEAD + "-1f.saved"),
                filled("mcprace-0123456789abcdef"),
                filled("mcprace-report"));
        Files.createSymbolicLink(root.resolve("mcprace-" + DEAD + "-2"), root.resolve("mcprace-report"));
        Files.createSymbolicLink(gone.get(0).resolveSibling("link"), root.resolve("mcprace-report"));

        sweep();

        assertThat(gone).noneMatch(file -> Files.exists(file.getParent()));
        assertThat(kept).allMatch(Files::exists);
    }

    @Test
    void anotherUsersFolderStaysWhateverItsName() throws IOException {
        assumeTrue("root".equals(System.getProperty("user.name")), "only root can give a folder away");
        Path file = filled("mcprace-" + DEAD + "-1f");
        Files.setOwner(
                file.getParent(),
                root.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));

        sweep();

        assertThat(file).exists();
    }
}
