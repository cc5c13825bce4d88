package dev.mcprace.campaign;

import dev.mcprace.base.SetupException;
import dev.mcprace.check.Rule;
import dev.mcprace.check.Severity;
import dev.mcprace.confirm.Counterexample;
import dev.mcprace.confirm.Finding;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What each finding counts for. */
public record Grading(Severity failOn, Map<Rule, Severity> severities, Set<Rule> off, Baseline baseline) {
    public static final Grading DEFAULT = new Grading(Severity.ERROR, Map.of(), Set.of(), Baseline.EMPTY);

    /** Each assignment is {@code RULE=LEVEL} or {@code FAMILY/*=LEVEL}, and a later one wins. */
    public static Grading of(Severity failOn, List<String> assignments, Baseline baseline) {
        Map<Rule, Severity> severities = new EnumMap<>(Rule.class);
        Set<Rule> off = EnumSet.noneOf(Rule.class);
        for (String assignment : assignments) {
            // YAML reads a bare off as false.
            Matcher parts =
                    Pattern.compile("(?i)(.+)=(error|warning|off|false)").matcher(assignment);
            if (!parts.matches()) {
                throw new SetupException(
                        "--severity needs RULE=error, RULE=warning or RULE=off, not '" + assignment + "'");
            }
            List<Rule> family = Stream.of(Rule.values())
                    .filter(rule -> parts.group(1).equals(rule.family() + "/*"))
                    .toList();
            for (Rule rule : family.isEmpty() ? List.of(Rule.byId(parts.group(1))) : family) {
                if (parts.group(2).matches("(?i)off|false")) {
                    off.add(rule);
                } else {
                    off.remove(rule);
                    severities.put(rule, Severity.valueOf(parts.group(2).toUpperCase(Locale.ROOT)));
                }
            }
        }
        return new Grading(failOn, severities, off, baseline);
    }

    public Grading with(Baseline other) {
        return new Grading(failOn, severities, off, other);
    }

    public Severity severity(Finding finding) {
        return severities.getOrDefault(finding.rule(), finding.severity());
    }

    /** Whether the user has made a rule of this family an error. */
    boolean raises(String family) {
        return severities.entrySet().stream()
                .anyMatch(grade -> grade.getKey().family().equals(family) && grade.getValue() == Severity.ERROR);
    }

    public boolean known(Finding finding) {
        return finding.counterexamples().allMatch(baseline::knows);
    }

    public boolean fails(Finding finding) {
        return !known(finding) && isGrave(finding);
    }

    /** Whether it fails the run, or would but for the baseline. What follows from such a finding is left out, and so never gets into a baseline. */
    boolean isGrave(Finding finding) {
        return severity(finding).compareTo(failOn) >= 0;
    }

    boolean wouldFail(Counterexample counterexample) {
        return fails(new Finding(counterexample, counterexample, false, 0, 0, List.of()));
    }

    public String label(Finding finding) {
        return known(finding) ? "KNOWN" : severity(finding).name();
    }
}
