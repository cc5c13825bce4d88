package dev.mcprace.base;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** Reads what ships in the jar. */
public final class Resources {
    private Resources() {}

    public static String text(Class<?> beside, String name) {
        return new String(bytes(beside, name), UTF_8);
    }

    public static byte[] bytes(Class<?> beside, String name) {
        try (InputStream in = requireNonNull(beside.getResourceAsStream(name))) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
