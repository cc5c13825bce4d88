package dev.mcprace.cli;

import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.Caveat;
import dev.mcprace.campaign.Duties;
import dev.mcprace.campaign.Pairs;
import dev.mcprace.campaign.Settings;
import dev.mcprace.campaign.Stats;
import dev.mcprace.check.Rule;
import dev.mcprace.confirm.Counterexample;
import dev.mcprace.confirm.Finding;
import dev.mcprace.history.Event;
import dev.mcprace.history.Transport;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** What a run has announced so far, from which a report can be made without the run's help. */
final class Interim {
    static final String UNNAMED_SERVER = "the server";

    private final Map<Rule, Finding> findings = new EnumMap<>(Rule.class);

    synchronized void confirmed(Counterexample seen) {
        findings.merge(
                seen.suspicion().rule(),
                new Finding(seen, seen, false, 0, 0, List.of()),
                (known, more) -> known.with(seen));
    }

    synchronized CampaignResult result(Settings settings, long millis) {
        return new CampaignResult(
                settings,
                UNNAMED_SERVER,
                findings.values().stream()
                        .flatMap(finding ->
                                finding.smallest().evidence().history().all(Event.Opened.class))
                        .map(Event.Opened::transport)
                        .findFirst()
                        .orElse(settings.target().url() == null ? Transport.STDIO : Transport.HTTP),
                findings.values().stream()
                        .map(finding -> finding.smallest().scenario().revision())
                        .distinct()
                        .toList(),
                Stats.of(Map.of(), Map.of(), 0, 0),
                List.copyOf(findings.values()),
                List.of(Caveat.of(
                        "The run was stopped before it could sum up, so this report has only its confirmed findings.")),
                Map.of(),
                List.of(),
                List.of(),
                Pairs.of(List.of()),
                Duties.of(List.of()),
                millis,
                true,
                null);
    }
}
