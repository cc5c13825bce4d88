package dev.mcprace.report;

import static java.util.stream.Collectors.joining;

import dev.mcprace.base.Resources;
import dev.mcprace.check.Rule;
import java.util.regex.Pattern;

/** The page that maps the specification's demands on a server to our rules. A rule id that does not exist fails it. */
public final class ConformancePage {
    private static final Pattern RULE_ID = Pattern.compile("\\b(reply|frame|state|liveness|lifecycle|session)/[a-z-]+");

    private ConformancePage() {}

    public static String markdown() {

        return """
                    # Conformance

                    <!-- Generated from conformance.tsv. To update: UPDATE_DOCS=1 scripts/test -->

                    What the MCP specification asks of a server where calls can overlap, and which [rule](rules.md) watches it.
                    "Handshake" is the four revisions from 2024-11-05 to 2025-11-25. The specification has nothing to say on lost
                    writes, broken files or back-pressure, so the rules with the basis `safety` mostly have no row.

                    | The server | Level | Revisions | Rule |
                    |---|---|---|---|
                    """
                + Resources.text(ConformancePage.class, "conformance.tsv")
                        .lines()
                        .filter(line -> !line.startsWith("#"))
                        .map(line -> "| "
                                + RULE_ID.matcher(line.replace("\t", " | "))
                                        .replaceAll(id ->
                                                "`" + Rule.byId(id.group()).id() + "`")
                                + " |\n")
                        .collect(joining());
    }
}
