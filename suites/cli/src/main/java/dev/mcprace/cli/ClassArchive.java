package dev.mcprace.cli;

import dev.mcprace.base.Folders;
import dev.mcprace.base.Interrupted;
import dev.mcprace.fixtures.FixtureServer;
import dev.mcprace.world.TargetSpec;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Writes the archive of loaded classes that a package's launcher names, and that speeds up every later start. It fits
 * only the runtime and the jar that made it, so it cannot be shipped.
 */
final class ClassArchive {
    private static final long LONGEST_STEP_SECONDS = 60;

    private ClassArchive() {}

    static void prepare(String[] args, PrintWriter err) {
        String named = System.getProperty("mcprace.archive");
        // A CI job installs anew each time, so it would pay for the archive and never gain from it.
        if (named == null
                || System.getenv("CI") != null
                || args.length == 0
                || !args[0].matches("plan|learn|call|run|fuzz|demo|init|replay")) {
            return;
        }
        Path archive = Path.of(named).toAbsolutePath();
        File jar = new File(System.getProperty("java.class.path")).getAbsoluteFile();
        Path stamp = Path.of(archive + ".made-by");
        String maker = String.join(
                " ", System.getProperty("java.vm.version"), jar.getPath(), Long.toString(jar.lastModified()));
        try {
            if (!Files.exists(stamp) || !Files.readString(stamp).equals(maker)) {
                // First, so that a runtime which cannot do it is not asked again.
                Files.writeString(stamp, maker);
                err.println("mcprace: preparing faster starts, once...");
                write(archive, jar.getPath());
            }
        } catch (IOException readOnlyOrUnable) {
            // It only starts more slowly.
        }
    }

    private static void write(Path archive, String jar) throws IOException {
        Path work = Files.createTempDirectory(archive.resolveSibling(""), "archive");
        try {
            java(
                    work,
                    Stream.concat(
                            Stream.of(
                                    "-XX:DumpLoadedClassList=classes",
                                    "-jar",
                                    jar,
                                    "run",
                                    "--allow-writes",
                                    "--fail-fast",
                                    "--time",
                                    "3s",
                                    "--seed",
                                    "1",
                                    "--out",
                                    "out",
                                    "--"),
                            FixtureServer.command("--fault", "lost-update", "--dir", TargetSpec.DIR).stream()));
            java(
                    work,
                    Stream.of(
                            "-Xshare:dump",
                            "-XX:SharedClassListFile=classes",
                            "-XX:SharedArchiveFile=archive",
                            "-cp",
                            jar));
            Files.move(work.resolve("archive"), archive, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Folders.delete(work);
        }
    }

    private static void java(Path folder, Stream<String> words) throws IOException {
        Process process = new ProcessBuilder(Stream.concat(
                                Stream.of(
                                        Path.of(System.getProperty("java.home"), "bin", "java")
                                                .toString(),
                                        "-XX:+UseSerialGC",
                                        "-XX:TieredStopAtLevel=1"),
                                words)
                        .toList())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            // The run may end in any verdict, and a dump that fails leaves no archive to move.
            if (!process.waitFor(LONGEST_STEP_SECONDS, TimeUnit.SECONDS)) {
                throw new IOException("it took too long");
            }
        } catch (InterruptedException e) {
            throw new Interrupted(e);
        } finally {
            process.destroy();
        }
    }
}
