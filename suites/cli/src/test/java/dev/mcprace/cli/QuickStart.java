package dev.mcprace.cli;

import dev.mcprace.base.Folders;
import dev.mcprace.fixtures.FixtureServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Halves the start-up of the fixtures, which the tests restart thousands of times, with an archive of their classes. */
final class QuickStart {
    private static final String SESSION = """
        {"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25"}}
        {"jsonrpc":"2.0","id":2,"method":"tools/list"}
        {"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"add_note","arguments":{"title":"a","body":"b"}}}
        {"jsonrpc":"2.0","id":4,"method":"tools/call","params":{"name":"list_notes","arguments":{}}}
        {"jsonrpc":"2.0","id":5,"method":"tools/call","params":{"name":"echo","arguments":{"text":"a"}}}
        """;
    private static final Path FOLDER = Fixtures.ROOT.resolve("suites/cli/target/quick-start");
    private static final String CLASS_PATH = packed();

    static {
        try {
            List<String> training = with(
                    FixtureServer.command("--twin", "lost-update", "--twin", "banner", "--dir", FOLDER.toString()),
                    "-XX:ArchiveClassesAtExit=");
            new ProcessBuilder(training)
                    .redirectInput(Files.writeString(FOLDER.resolve("session"), SESSION)
                            .toFile())
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start()
                    .waitFor();
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private QuickStart() {}

    /** An archive can only be made of jars. */
    private static String packed() {
        List<String> command = FixtureServer.command();
        String classPath = command.get(command.indexOf("-cp") + 1);
        String classes = classPath.split(File.pathSeparator, 2)[0];
        String jar = FOLDER.resolve("fixtures.jar").toString();
        Folders.delete(FOLDER);
        FOLDER.toFile().mkdirs();
        if (classes.endsWith(".jar")) {
            return classPath;
        }
        java.util.spi.ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(System.out, System.err, "--create", "--file", jar, "-C", classes, "dev/mcprace/fixtures");
        return jar + classPath.substring(classes.length());
    }

    static List<String> of(List<String> command) {
        return with(command, "-XX:SharedArchiveFile=");
    }

    private static List<String> with(List<String> command, String option) {
        List<String> changed = new ArrayList<>(command);
        changed.set(changed.indexOf("-cp") + 1, CLASS_PATH);
        changed.addAll(1, List.of("-Xlog:disable", option + FOLDER.resolve("classes.jsa")));
        return changed;
    }
}
