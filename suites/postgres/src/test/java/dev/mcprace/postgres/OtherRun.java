package dev.mcprace.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.target.RealInstance;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** A run in a JVM of its own, which starts one instance and then waits for the end of its input. */
final class OtherRun implements AutoCloseable {
    /** Through its relay. */
    final Address database;

    final Process process;

    /** The folder is both its project and its place for scratch folders. */
    OtherRun(Path folder, Map<String, String> variables, String source, String migrate) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-Djava.io.tmpdir=" + folder,
                        "-cp",
                        System.getProperty("java.class.path"),
                        OtherRun.class.getName(),
                        source,
                        migrate)
                .directory(folder.toFile());
        builder.environment().putAll(variables);
        process = builder.start();
        String url = process.inputReader(UTF_8).readLine();
        assertThat(url)
                .as(url == null ? new String(process.getErrorStream().readAllBytes(), UTF_8) : "")
                .isNotNull();
        database = Cluster.at(url);
    }

    public static void main(String[] args) throws IOException {
        RealInstance instance =
                Cluster.target(args[0], args[1].isEmpty() ? null : args[1]).fresh();
        System.out.println(Cluster.addressOf(instance).url());
        System.in.readAllBytes();
        System.exit(0);
    }

    void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() throws IOException {
        process.getOutputStream().close();
        process.onExit().join();
    }
}
