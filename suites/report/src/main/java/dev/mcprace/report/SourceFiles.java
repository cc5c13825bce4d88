package dev.mcprace.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads what a report shows of the server's source. A hook only names a file, so nothing but a program's text is opened. */
final class SourceFiles {
    private static final int CONTEXT = 2;
    private static final int LONGEST_LEAD = 8;
    private static final Pattern BRANCH =
            Pattern.compile("\\s*(\\} *)?(if|el(se|if)|for|while|try|catch|except|finally|(async )?with)\\b");
    private static final int LONGEST_LINE = 160;
    private static final long LARGEST_FILE = 8 << 20;
    private static final Pattern SOURCE = Pattern.compile(".*\\.([cm]?[jt]sx?|py)");
    private static final Pattern NODE_SDK =
            Pattern.compile("(/[^\\s():\"]*/node_modules/(@modelcontextprotocol/[\\w-]+))/");
    private static final Pattern PYTHON_SDK = Pattern.compile("\"(/[^\"]*-packages)/(mcp)/");

    private SourceFiles() {}

    /** The line with those around it, by number. Empty if the file cannot be read. */
    static Map<Integer, String> around(String file, int line) {
        Map<Integer, String> shown = between(file, line - CONTEXT, line + CONTEXT);
        return shown.containsKey(line) ? shown : Map.of();
    }

    private static SortedMap<Integer, String> between(String file, int first, int last) {
        List<String> lines =
                SOURCE.matcher(file).matches() ? text(new File(file)).lines().toList() : List.of();
        SortedMap<Integer, String> shown = new TreeMap<>();
        IntStream.rangeClosed(Math.max(1, first), Math.min(lines.size(), last))
                .forEach(number -> shown.put(number, Text.clip(lines.get(number - 1), 20 * LONGEST_LINE)));
        return shown;
    }

    /** From the head of the line's function, as far as that is near, since a check often stands well above its await. */
    static Map<Integer, String> leadingTo(String file, int line) {
        SortedMap<Integer, String> near = between(file, line - LONGEST_LEAD, line);
        int depth = indent(near.getOrDefault(line, ""));
        int head = line;
        while (near.containsKey(head - 1)) {
            String text = near.getOrDefault(--head, "");
            if (!text.isBlank() && indent(text) < depth) {
                if (!BRANCH.matcher(text).lookingAt()) {
                    break;
                }
                depth = indent(text);
            }
        }
        return new TreeMap<>(near.tailMap(head));
    }

    static int indent(String text) {
        return text.length() - text.stripLeading().length();
    }

    /** The name and version of the official SDK that a stack trace passes through. */
    static Optional<String> sdkIn(String trace) {
        return NODE_SDK.matcher(trace)
                .results()
                .findFirst()
                .map(found -> (found.group(2) + " "
                                + Json.parse(text(new File(found.group(1), "package.json")))
                                        .path("version")
                                        .asText())
                        .strip())
                .or(() -> PYTHON_SDK
                        .matcher(trace)
                        .results()
                        .findFirst()
                        .flatMap(found -> Stream.ofNullable(new File(found.group(1)).list())
                                .flatMap(Stream::of)
                                .filter(name -> name.matches("mcp-\\d.*\\.dist-info"))
                                .findFirst())
                        .map(name -> name.replace(".dist-info", "").replaceFirst("-", " ")));
    }

    private static String text(File file) {
        try {
            return file.isFile() && file.length() <= LARGEST_FILE
                    ? new String(Files.readAllBytes(file.toPath()), UTF_8)
                    : "";
        } catch (IOException unreadable) {
            return "";
        }
    }
}
