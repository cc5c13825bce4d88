package dev.mcprace.backend;

import dev.mcprace.base.SetupException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;

/** What an API's own description says, from which each instance gets a double that keeps state. It is read by a service. */
public interface ApiDescription {
    interface Reader {
        ApiDescription read(Path file);
    }

    /** The query is decoded, and the names of the headers are in lower case. */
    record Request(
            String method,
            List<String> segments,
            Map<String, List<String>> query,
            Map<String, String> headers,
            String body) {}

    /** Where it is only the example of an operation, {@code unmodelled} names that. */
    record Reply(int status, Map<String, String> headers, String body, Optional<String> unmodelled) {}

    interface StatefulDouble extends Store {
        /** Each request is atomic. */
        Reply answer(Request request);
    }

    StatefulDouble newDouble();

    static ApiDescription read(String file) {
        Path path = Path.of(file);
        if (!Files.isRegularFile(path)) {
            throw new SetupException(
                    "--upstream takes an http:// or https:// URL, or an OpenAPI file. There is no file "
                            + path.toAbsolutePath());
        }
        return ServiceLoader.load(Reader.class, Reader.class.getClassLoader())
                .findFirst()
                .orElseThrow(
                        () -> new SetupException("an OpenAPI file needs dev.mcprace:mcprace-openapi on the class path"))
                .read(path);
    }
}
