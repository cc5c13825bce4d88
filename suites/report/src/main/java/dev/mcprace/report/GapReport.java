package dev.mcprace.report;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.Duties;
import dev.mcprace.campaign.Duty;
import dev.mcprace.campaign.Gap;
import dev.mcprace.campaign.ToolRow;
import dev.mcprace.campaign.Verdict;
import dev.mcprace.catalog.Policy;
import dev.mcprace.check.Severity;
import dev.mcprace.history.Exchange;
import dev.mcprace.model.CallClass;
import dev.mcprace.model.FurthestAttempt;
import dev.mcprace.workload.PairAims;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says how much of its duties a run has done, and for each gap why it is open and what would close or waive it. */
final class GapReport {
    private static final int MOST_ROWS = 12;

    private GapReport() {}

    /** For the verdict line. Empty for a run with no tool that writes or is withheld. */
    static String figures(CampaignResult result) {
        Duties.Totals totals = result.duties().totals(result.settings().shard());
        List<String> withheld = result.duties().withheld();
        int accepted = result.gaps().size() - result.newGaps().size();
        return (totals.writeTools() == 0
                        ? ""
                        : "; raced " + totals.writeToolsRaced() + " of " + Text.count(totals.writeTools(), "write tool")
                                + ", " + totals.pairsJudged() + " of "
                                + Text.count(totals.pairsDue(), "conflicting pair"))
                + (withheld.isEmpty() ? "" : "; withheld " + TerminalReport.some(withheld))
                + (accepted == 0 ? "" : "; " + Text.count(accepted, "known gap"));
    }

    /** What the hooks made of the tools. Empty if they saw none. */
    static String schedules(CampaignResult result) {
        Map<CallClass, Long> counts = result.stats().classes().values().stream()
                .collect(Collectors.groupingBy(
                        kind -> kind == CallClass.ONE_TURN ? CallClass.ATOMIC : kind, Collectors.counting()));
        if (Set.of(CallClass.UNKNOWN).containsAll(counts.keySet())) {
            return "";
        }
        boolean whole = result.gaps().stream().noneMatch(gap -> gap.duty().kind() == Duty.Kind.PAIR)
                && result.findings().stream().noneMatch(finding -> finding.severity() == Severity.ERROR);
        BiFunction<CallClass, String, Stream<String>> clause = (kind, text) ->
                Stream.ofNullable(counts.get(kind)).map(count -> text.formatted(Text.count(count, "tool")));
        return Stream.of(
                        clause.apply(
                                CallClass.YIELDS,
                                whole
                                        ? "every single preemption of %s that yielded, against each rival"
                                        : "%s yielded"),
                        clause.apply(CallClass.THREADS, "%s ran on threads"),
                        clause.apply(CallClass.ATOMIC, "%s never yielded"),
                        clause.apply(CallClass.UNKNOWN, "%s could only be sampled"))
                .flatMap(some -> some)
                .collect(joining("; ", Text.count(result.stats().schedules(), "forced schedule") + ": ", "."));
    }

    static JsonNode json(CampaignResult result) {
        ObjectNode coverage =
                (ObjectNode) Json.tree(result.duties().totals(result.settings().shard()));
        coverage.put("triesPerPair", PairAims.SAMPLED_TRIES)
                .set("withheld", Json.tree(result.duties().withheld()));
        coverage.put("schedules", result.stats().schedules());
        coverage.set("tools", Json.tree(ToolRow.of(result, GapReport::reason)));
        return coverage.set(
                "gaps",
                Json.tree(result.gaps().stream().map(gap -> json(gap, result)).toList()));
    }

    private static ObjectNode json(Gap gap, CampaignResult result) {
        ObjectNode json = Json.object(
                "id",
                gap.id(),
                "reason",
                reason(gap),
                "remedy",
                String.join("\n", remedies(List.of(gap), result)),
                "baselined",
                result.settings().grading().baseline().accepts(gap));
        furthest(gap, result)
                .ifPresent(attempt -> json.setAll(Json.object(
                        "tool",
                        gap.subject(),
                        "attempt",
                        ExampleCalls.of(attempt.calls(), ""),
                        "reply",
                        attempt.reply(),
                        "field",
                        attempt.field())));
        return json;
    }

    private static Optional<FurthestAttempt> furthest(Gap gap, CampaignResult result) {
        if (gap.duty().kind() == Duty.Kind.PAIR) {
            // A pair is a gap of both its tools, and only one of them was refused.
            return Optional.ofNullable(gap.duty().refused())
                    .filter(attempt -> attempt.calls()
                            .get(attempt.calls().size() - 1)
                            .tool()
                            .equals(gap.subject()));
        }
        return Optional.ofNullable(result.model())
                .filter(model -> gap.duty().aboutTools())
                .map(model -> model.tools().furthest().get(gap.subject()));
    }

    static void write(CampaignResult result, Lines lines) {
        List<Gap> gaps = result.newGaps();
        if (gaps.isEmpty()
                || result.interrupted()
                || (result.settings().failFast() && result.verdict() == Verdict.FAIL)) {
            return;
        }
        lines.exact("Left undone:");
        Map<String, List<String>> byReason = new LinkedHashMap<>();
        gaps.forEach(gap -> byReason.computeIfAbsent(reason(gap), reason -> new ArrayList<>())
                .add(gap.shown()));
        byReason.entrySet().stream()
                .limit(MOST_ROWS)
                .forEach(row -> lines.hanging(2, 2, TerminalReport.some(row.getValue()) + ": " + row.getKey()));
        if (byReason.size() > MOST_ROWS) {
            lines.exact("  and more, under coverage in report.json");
        }
        writeRemedies(result, lines);
        if (gaps.stream().anyMatch(gap -> gap.duty().kind() == Duty.Kind.SUSPICION)) {
            lines.wrapped(
                            0,
                            "What was suspected is saved under histories/. A longer run may confirm it, and no baseline accepts it.")
                    .blank();
        }
        if (gaps.stream().anyMatch(gap -> gap.duty().kind() != Duty.Kind.SUSPICION)) {
            lines.wrapped(0, "To accept the gaps as they are, use --baseline FILE --update-baseline.")
                    .blank();
        }
    }

    static void writeRemedies(CampaignResult result, Lines lines) {
        List<String> remedies = remedies(result.newGaps(), result);
        lines.blank();
        if (!remedies.isEmpty()) {
            lines.exact("To close these, add or replace these keys in mcprace.yaml:")
                    .blank();
            remedies.forEach(lines::exact);
            lines.blank();
        }
    }

    static String reason(Gap gap) {
        Duty duty = gap.duty();
        boolean pair = duty.kind() == Duty.Kind.PAIR;
        return switch (duty.obstacle()) {
            case TIME ->
                !duty.detail().isEmpty()
                        ? duty.detail()
                        : "the time ran out before "
                                + (pair ? "each pair had been raced in every way" : "each kind of scenario had run");
            case REFUSED, UNAUTHORIZED, WITHHELD, UNCONFIRMED -> duty.detail();
            case NO_EFFECT ->
                "no call was seen to change a read or a file"
                        + (duty.detail().isEmpty() ? "" : "; it said " + duty.detail());
            case NO_RESET -> "the state cannot be reset, so some pairs cannot be judged";
            case UNJUDGED ->
                (pair ? "some pairs" : "some scenarios") + " could not be judged"
                        + (duty.detail().isEmpty() ? "" : ": " + duty.detail());
        };
    }

    /** As the settings must name it; empty if it is no tool. */
    private static String asSetting(String subject, CampaignResult result) {
        if (Exchange.isProtocol(subject)
                || result.settings().state().operations().stream()
                        .anyMatch(own -> own.tool().equals(subject))) {
            return "";
        }
        boolean late = Stream.ofNullable(result.model())
                .flatMap(model -> model.tools().late().stream())
                .anyMatch(tool -> tool.label().equals(subject));
        // An action may have been listed only by a refusal, and is then no more known at the start than a late tool is.
        return late || subject.contains(" (") ? subject + Policy.IF_LISTED : subject;
    }

    /** The attempts that got furthest, for the user to mend. */
    private static List<String> examples(List<Gap> gaps, CampaignResult result) {
        List<String> lines = new ArrayList<>();
        for (Gap gap : gaps.stream()
                .filter(one -> furthest(one, result).isPresent())
                .limit(MOST_ROWS)
                .toList()) {
            FurthestAttempt attempt = furthest(gap, result).orElseThrow();
            lines.add("  # " + gap.subject() + ": mend "
                    + (attempt.field().isEmpty()
                            ? "its arguments, or put first what it needs"
                            : Json.tree(attempt.field())));
            ExampleCalls.of(attempt.calls(), "e" + lines.size())
                    .forEach(call -> lines.add("  - " + ShortForm.flow(call)));
        }
        return lines.isEmpty()
                ? lines
                : Stream.concat(Stream.of("examples:"), lines.stream()).toList();
    }

    /** Lines of YAML. What only the user can decide, or would waive a duty, is a comment. */
    private static List<String> remedies(List<Gap> gaps, CampaignResult result) {
        List<String> lines = new ArrayList<>();
        BiFunction<Predicate<Duty>, Function<Gap, String>, List<String>> where = (wanted, part) -> gaps.stream()
                .filter(gap -> wanted.test(gap.duty()))
                .map(part)
                .filter(text -> !text.isEmpty())
                .distinct()
                .toList();
        Function<Duty.Obstacle, List<String>> blocked = by -> where.apply(duty -> duty.obstacle() == by, Gap::subject);
        if (!blocked.apply(Duty.Obstacle.TIME).isEmpty()) {
            // What the open duties should take, with half as much again for what cannot be foreseen.
            long needed = (result.millis() + result.stats().costs().millisLeft()) * 3 / 2;
            lines.add("time: " + (needed / 60_000 + 1) + "m");
        }
        if (!where.apply(
                        duty -> duty.obstacle() == Duty.Obstacle.UNJUDGED
                                && duty.detail().contains("--timeout"),
                        Gap::subject)
                .isEmpty()) {
            lines.add("timeout: "
                    + Math.max(60, 2 * result.settings().timeouts().call().toSeconds()) + "s");
        }
        if (!blocked.apply(Duty.Obstacle.UNAUTHORIZED).isEmpty()) {
            lines.add("# token-command: A COMMAND THAT PRINTS A TOKEN WITH THOSE RIGHTS");
        }
        if (!blocked.apply(Duty.Obstacle.NO_RESET).isEmpty()) {
            lines.add("# reset: A COMMAND THAT EMPTIES THE STATE");
        }
        if (!blocked.apply(Duty.Obstacle.WITHHELD).isEmpty()) {
            lines.add("# sandbox: true  # lets every tool be called, or");
            lines.add("# allow-tool: "
                    + Json.tree(where.apply(
                            duty -> duty.obstacle() == Duty.Obstacle.WITHHELD, gap -> asSetting(gap.subject(), result)))
                    + "  # if they are safe to call");
        }
        lines.addAll(examples(gaps, result));
        if (!blocked.apply(Duty.Obstacle.NO_EFFECT).isEmpty()) {
            lines.add("# reads: "
                    + Json.tree(where.apply(
                            duty -> duty.obstacle() == Duty.Obstacle.NO_EFFECT,
                            gap -> asSetting(gap.subject(), result)))
                    + "  # if they only read");
        }
        List<String> tools = where.apply(
                duty -> duty.aboutTools() && duty.obstacle() != Duty.Obstacle.TIME,
                gap -> asSetting(gap.subject(), result));
        if (!tools.isEmpty()) {
            lines.add("# skip-tool: "
                    + Json.tree(Stream.concat(
                                    result.settings().policy().skipped().stream()
                                            .sorted(),
                                    tools.stream())
                            .toList())
                    + "  # the last resort: it leaves them untested");
        }
        return lines;
    }
}
