package dev.mcprace.campaign;

import dev.mcprace.check.Evidence;
import dev.mcprace.confirm.Finding;
import dev.mcprace.history.Transport;
import dev.mcprace.model.SavedModel;
import dev.mcprace.wire.Revision;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a run found out.
 *
 * @param doubts why the run proves less than a pass would; empty if it does not
 * @param untestedTools by name, with the reason
 * @param notes what else was left out or is worth knowing
 * @param samples one history of each workload
 * @param model what was learned of the server, if it was
 */
public record CampaignResult(
        Settings settings,
        String server,
        Transport transport,
        List<Revision> revisions,
        Stats stats,
        List<Finding> findings,
        List<Caveat> doubts,
        Map<String, String> untestedTools,
        List<String> notes,
        Collection<Evidence> samples,
        Pairs pairs,
        Duties duties,
        long millis,
        boolean interrupted,
        @Nullable SavedModel model) {
    public Verdict verdict() {
        if (findings.stream().anyMatch(settings.grading()::fails)) {
            return Verdict.FAIL;
        }
        return doubts.isEmpty() && !interrupted && newGaps().isEmpty() ? Verdict.PASS : Verdict.INCONCLUSIVE;
    }

    public List<Gap> gaps() {
        return duties.gaps(settings.shard());
    }

    /** Those that the baseline does not accept. */
    public List<Gap> newGaps() {
        return gaps().stream()
                .filter(gap -> !settings.grading().baseline().accepts(gap))
                .toList();
    }

    /** What the baseline has to say: each entry that did not fire, and each gap that it was too old to record. */
    public List<String> notices() {
        Baseline baseline = settings.grading().baseline();
        return Stream.concat(
                        baseline.silent(findings).stream()
                                .map(entry -> entry
                                        + " is in the baseline and did not fire. A race that hid today is not fixed."),
                        gaps().stream()
                                .filter(gap -> baseline.gaps() == null && baseline.accepts(gap))
                                .map(
                                        gap -> "the gap '" + gap.id()
                                                + "' passes only because the baseline records no gaps; --update-baseline does that."))
                .toList();
    }

    public List<String> notesAndNotices() {
        return Stream.concat(notes.stream(), notices().stream().map(notice -> "Notice: " + notice))
                .toList();
    }

    public CampaignResult with(Settings other) {
        return new CampaignResult(
                other,
                server,
                transport,
                revisions,
                stats,
                findings,
                doubts,
                untestedTools,
                notes,
                samples,
                pairs,
                duties,
                millis,
                interrupted,
                model);
    }

    public CampaignResult noting(String note) {
        return new CampaignResult(
                settings,
                server,
                transport,
                revisions,
                stats,
                findings,
                doubts,
                untestedTools,
                Stream.concat(notes.stream(), Stream.of(note)).toList(),
                samples,
                pairs,
                duties,
                millis,
                interrupted,
                model);
    }

    public CampaignResult doubting(List<Caveat> more) {
        return new CampaignResult(
                settings,
                server,
                transport,
                revisions,
                stats,
                findings,
                Stream.concat(doubts.stream(), more.stream()).toList(),
                untestedTools,
                notes,
                samples,
                pairs,
                duties,
                millis,
                interrupted,
                model);
    }

    /** Several runs as one, with one finding for each cause. */
    public static CampaignResult join(List<CampaignResult> parts, long millis) {
        CampaignResult first = parts.get(0);
        Stats stats = new Stats();
        Pairs pairs = new Pairs();
        Map<List<Object>, Finding> findings = new LinkedHashMap<>();
        Map<String, String> untested = new TreeMap<>();
        Map<String, Evidence> samples = new LinkedHashMap<>();
        for (CampaignResult part : parts) {
            stats.add(part.stats);
            pairs.add(part.pairs);
            untested.putAll(part.untestedTools);
            part.samples.forEach(sample -> samples.putIfAbsent(sample.scenario().workload(), sample));
            part.findings.forEach(finding -> findings.merge(
                    List.of(
                            finding.rule(),
                            finding.severity(),
                            finding.smallest().suspicion().cause(),
                            finding.serial(),
                            first.settings.grading().baseline().knows(finding.smallest())),
                    finding,
                    Finding::join));
        }
        untested.keySet().removeIf(stats::accepted);
        return new CampaignResult(
                first.settings,
                first.server,
                first.transport,
                all(parts, CampaignResult::revisions),
                stats,
                findings.values().stream()
                        .sorted(Comparator.comparing(Finding::severity).reversed())
                        .toList(),
                all(parts, CampaignResult::doubts),
                untested,
                all(parts, CampaignResult::notes),
                samples.values(),
                pairs,
                Duties.of(parts.stream()
                        .flatMap(part -> part.duties.all().stream())
                        // Another job or shard has confirmed it.
                        .filter(duty -> duty.kind() != Duty.Kind.SUSPICION
                                || findings.values().stream()
                                        .filter(first.settings.grading()::fails)
                                        .noneMatch(finding -> duty.names()
                                                .contains(finding.rule().id())))
                        .toList()),
                millis,
                parts.stream().anyMatch(CampaignResult::interrupted),
                parts.stream()
                        .map(CampaignResult::model)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null));
    }

    private static <T> List<T> all(List<CampaignResult> parts, Function<CampaignResult, List<T>> field) {
        return parts.stream().map(field).flatMap(List::stream).distinct().toList();
    }
}
