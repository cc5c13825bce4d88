package dev.mcprace.check;

import static java.util.stream.Collectors.joining;

import dev.mcprace.history.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reports of race detectors and runtimes on the target's stderr. Only a whole report counts, with its stacks. */
final class DetectorCheck implements Check.OfFrames {
    private static final int MOST_LINES = 24;
    private static final String REST = "(?:[^\\n]*+\\n){1,400}?";

    /** {@code site} finds the places in the code, the first {@code sites} of which tell one report from another. */
    private record Detector(Rule rule, String who, Pattern report, Pattern site, int sites) {
        Detector(Rule rule, String who, String report, String site, int sites) {
            this(
                    rule,
                    who,
                    Pattern.compile(report, Pattern.MULTILINE),
                    Pattern.compile(site, Pattern.MULTILINE),
                    sites);
        }
    }

    private static final List<Detector> ALL = List.of(
            new Detector(
                    Rule.GO_DATA_RACE,
                    "Go's race detector reported a data race",
                    "^WARNING: DATA RACE\\n" + REST + "={10,}",
                    "^(?:Previous )?(?i:(?:atomic )?(?:read|write)) at [^\\n]*\\n(?:  runtime\\.[^\\n]*\\n[^\\n]*\\n)*+  (\\S+)\\(\\)",
                    2),
            new Detector(
                    Rule.GO_CONCURRENT_MAP,
                    "The Go runtime stopped on a concurrent map access",
                    "^fatal error: concurrent map [^\\n]*\\n(?:[^\\n]*+\\n){0,20}?goroutine \\d+ [^\\n]*\\n(?:[^\\n]++\\n){1,100}",
                    "^(?!runtime\\.|internal/|goroutine |fatal )(\\S+)\\([^\\n]*\\)\\n\\t",
                    1),
            new Detector(
                    Rule.THREAD_SANITIZER,
                    "ThreadSanitizer reported a data race",
                    "^WARNING: ThreadSanitizer: data race[^\\n]*\\n" + REST + "SUMMARY: ThreadSanitizer[^\\n]*",
                    "^  (?:Previous )?(?i:(?:atomic )?(?:read|write)) of size[^\\n]*\\n\\s+#0 (\\S+)",
                    2),
            new Detector(
                    Rule.CONCURRENT_MODIFICATION,
                    "The JVM threw a ConcurrentModificationException",
                    "java\\.util\\.ConcurrentModificationException[^\\n]*\\n(?:[ \\t]+at [^\\n]*+\\n){1,200}",
                    "^[ \\t]+at (?!java[./]|jdk\\.|sun\\.)([^(\\s]+)\\(",
                    1));

    @Override
    public Stream<Suspicion> inspect(Evidence evidence) {
        String stderr = evidence.history()
                .all(Event.Stderr.class)
                .map(Event.Stderr::text)
                .collect(joining())
                .replace("\r", "");
        return stderr.isEmpty()
                ? Stream.empty()
                : ALL.stream()
                        .flatMap(detector -> detector.report
                                .matcher(stderr)
                                .results()
                                .limit(20)
                                .flatMap(report -> suspect(detector, report.group()).stream()));
    }

    private static Optional<Suspicion> suspect(Detector detector, String report) {
        // Which of the two accesses came first changes from run to run.
        String sites = detector.site
                .matcher(report)
                .results()
                .limit(detector.sites)
                .map(site -> site.group(1).replaceAll(".*/", ""))
                .distinct()
                .sorted()
                .collect(joining(" and "));
        List<String> stacks = new ArrayList<>();
        for (String block : report.split("\n\n", 4)) {
            block.lines()
                    .filter(line -> !line.isBlank())
                    .limit(MOST_LINES / 3)
                    .forEach(line -> stacks.add(
                            "  " + line.strip().replaceAll("[^\\s(]*/(?=[^/\\s]+/)| \\+0x\\p{XDigit}+$", "")));
        }
        return Optional.of(sites)
                .filter(found -> !found.isEmpty())
                .map(found -> new Suspicion(
                        detector.rule,
                        Proof.FRAMES,
                        detector.who + " in " + found + ".",
                        List.of(),
                        stacks.stream().limit(MOST_LINES).toList(),
                        found));
    }
}
