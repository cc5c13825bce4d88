package dev.mcprace.report;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * The command that replays a finding.
 *
 * @param program how this mcprace is started
 * @param options those of the run that a finding does not hold
 */
public record ReplayLine(String program, List<String> options) {
    public static final ReplayLine PLAIN = new ReplayLine("mcprace", List.of());

    String of(Path finding) {
        return program + " replay "
                + Stream.concat(Stream.of(finding.toString()), options.stream())
                        .map(Lines::quoted)
                        .collect(joining(" "));
    }
}
