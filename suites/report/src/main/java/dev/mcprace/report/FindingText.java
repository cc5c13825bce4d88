package dev.mcprace.report;

import static java.util.stream.Collectors.joining;

import dev.mcprace.campaign.Settings;
import dev.mcprace.check.Hint;
import dev.mcprace.check.Interleaving;
import dev.mcprace.check.Rule;
import dev.mcprace.check.Suspicion;
import dev.mcprace.confirm.Counterexample;
import dev.mcprace.confirm.Finding;
import dev.mcprace.history.Event;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** One finding for a terminal: what was lost, the calls, the difference that matters, and what to do. Without its source, it fits a screen. */
record FindingText(Finding finding, Settings settings, Secrets secrets) {
    private static final int MOST_LINES = 25;
    private static final int LEAST_FOR_CALLS = 6;
    private static final int MOST_DETAIL_LINES = 8;

    /** The last lines are those that name files, and are not wrapped. */
    String render(List<String> last) {
        Counterexample smallest = Abridged.of(finding.smallest());
        MarkerNames names = new MarkerNames(smallest.evidence());
        UnaryOperator<String> shown =
                text -> names.named(secrets.scrub(smallest.evidence().portable(text)));
        String head = head(new Lines(shown)).blank().toString();
        Lines details = new Lines(shown);
        smallest.suspicion().details().forEach(detail -> details.hanging(2, detail.startsWith(" ") ? 4 : 0, detail));
        Optional<Interleaving> inside = Interleaving.toShow(smallest.evidence());
        Lines advice = advice(inside, new Lines(shown));
        Lines files = new Lines(secrets::scrub);
        last.forEach(files::exact);
        String explanation = shortened(details.toString()) + advice;
        Lines calls = new Lines(shown);
        Timeline.draw(
                smallest,
                shown,
                (int) Math.max(
                        LEAST_FOR_CALLS,
                        MOST_LINES - (head + "\n" + explanation + files).lines().count()),
                calls);
        String source = inside.filter(story -> settings.target().container() == null)
                .map(story -> SourcePassage.of(story, secrets))
                .orElse("");
        // The source takes no room from the calls, which the explanation refers to.
        return head + (calls.toString().isEmpty() ? "" : calls + "\n") + explanation + source + files;
    }

    /** A trace says most at its end. */
    private static String shortened(String text) {
        List<String> lines = text.lines().toList();
        return lines.size() <= MOST_DETAIL_LINES
                ? text
                : Stream.of(
                                lines.subList(0, 2),
                                List.of("    ..."),
                                lines.subList(lines.size() - MOST_DETAIL_LINES + 3, lines.size()))
                        .flatMap(List::stream)
                        .collect(joining("\n", "", "\n"));
    }

    private Lines head(Lines lines) {
        Suspicion suspicion = finding.smallest().suspicion();
        String count = finding.attempts() == 0 ? "seen in the search" : reproduction(finding);
        return lines.hanging(
                        0,
                        2,
                        settings.grading().label(finding) + " " + finding.rule().id() + " (" + suspicion.basis()
                                + ")   " + count)
                .wrapped(2, suspicion.summary());
    }

    static String reproduction(Finding finding) {
        return finding.reproduced() == 0
                ? "seen in the search, and in none of " + finding.attempts() + " more tries"
                : "reproduced " + finding.reproduced() + " of " + finding.attempts();
    }

    /** Empty where the finding's own lines name the cause. */
    static String hint(Finding finding) {
        Counterexample smallest = finding.smallest();
        String advice = finding.rule().advice();
        boolean causeKnown = finding.serial()
                || smallest.suspicion().details().stream()
                        .anyMatch(detail -> detail.startsWith("Likely") || detail.startsWith("The gateway"));
        return Hint.of(smallest.suspicion(), smallest.evidence())
                .orElse(causeKnown && advice.startsWith("Likely") ? "" : advice);
    }

    /** Empty unless the fault is in none of the server's tools. */
    static String sdk(Finding finding) {
        String trace = finding.smallest()
                .evidence()
                .history()
                .all(Event.Exited.class)
                .map(Event.Exited::stderr)
                .collect(joining());
        return !finding.smallest().needsNoTool()
                ? ""
                : "It needs none of your tools, so it is in the SDK"
                        + SourceFiles.sdkIn(trace).map(sdk -> ", " + sdk + ".").orElse(" or the transport code.");
    }

    private Lines advice(Optional<Interleaving> inside, Lines lines) {
        Counterexample smallest = finding.smallest();
        Rule rule = finding.rule();
        inside.ifPresent(moves -> lines.wrapped(2, moves.sentence()));
        if (finding.serial()) {
            lines.wrapped(2, "This is no race: it also happens one call at a time.");
        }
        Stream.of(hint(finding), sdk(finding)).filter(text -> !text.isEmpty()).forEach(text -> lines.wrapped(2, text));
        List<String> others = finding.tools().stream()
                .filter(tool -> !smallest.tools().contains(tool))
                .toList();
        if (!others.isEmpty()) {
            lines.wrapped(
                    2,
                    "Also seen in races with "
                            + (others.size() > 2
                                    ? String.join(", ", others.subList(0, 2)) + " and " + (others.size() - 2) + " more"
                                    : String.join(" and ", others))
                            + ".");
        }
        if (!rule.clause().isEmpty()) {
            lines.wrapped(
                    2, "Spec: " + rule.clause() + " (MCP " + smallest.scenario().revision() + ").");
        }
        inside.flatMap(Interleaving::toFix)
                .ifPresent(move -> lines.exact(
                        "  Source: " + SourcePaths.relative(move.file()).orElse(move.file()) + ":" + move.line()));
        return lines;
    }
}
