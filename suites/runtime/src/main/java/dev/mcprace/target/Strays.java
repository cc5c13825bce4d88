package dev.mcprace.target;

import dev.mcprace.base.Platform;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;

/** Finds the descendants of a server that have left its process group, by a variable that they inherit. Linux only. */
final class Strays {
    static final String VARIABLE = "MCPRACE_INSTANCE";

    final String tag = UUID.randomUUID().toString();

    void end() {
        find().forEach(ProcessHandle::destroyForcibly);
    }

    Stream<ProcessHandle> find() {
        return Stream.of(Objects.requireNonNullElse(new File("/proc").list(), new String[0]))
                .filter(name -> Platform.HAS_PROC && Character.isDigit(name.charAt(0)) && tagged(name))
                .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)).stream());
    }

    private boolean tagged(String pid) {
        try (InputStream environment = new FileInputStream("/proc/" + pid + "/environ")) {
            return new String(environment.readAllBytes(), StandardCharsets.ISO_8859_1).contains(VARIABLE + "=" + tag);
        } catch (IOException goneOrNotOurs) {
            return false;
        }
    }
}
