package dev.mcprace.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcprace.base.Platform;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a process tree holds, as Linux tells it. */
public record Usage(long threads, long residentBytes) {
    static Optional<Usage> of(List<ProcessHandle> tree) {
        return tree.stream()
                .flatMap(process -> status(process).stream())
                .map(status -> new Usage(field(status, "Threads"), field(status, "VmRSS") * 1024))
                .reduce((one, other) ->
                        new Usage(one.threads + other.threads, one.residentBytes + other.residentBytes));
    }

    static Optional<String> status(ProcessHandle process) {
        try (InputStream in = new FileInputStream("/proc/" + process.pid() + "/status")) {
            return Optional.of(new String(in.readAllBytes(), UTF_8)).filter(status -> Platform.HAS_PROC);
        } catch (IOException goneOrNotLinux) {
            return Optional.empty();
        }
    }

    static long descriptors(ProcessHandle process) {
        String[] open = new File("/proc/" + process.pid() + "/fd").list();
        return open == null ? 0 : open.length;
    }

    private static long field(String status, String name) {
        Matcher number = Pattern.compile(name + ":\\s*(\\d+)").matcher(status);
        return number.find() ? Long.parseLong(number.group(1)) : 0;
    }
}
