package dev.mcprace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.campaign.Duty;
import dev.mcprace.campaign.Verdict;
import dev.mcprace.fixtures.generated.Blueprint;
import java.time.Duration;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Counts false alarms and false passes on generated servers. {@code MCPRACE_POPULATION} is the percentage of the 5,000
 * correct and 1,000 faulty ones to run. One in 25 is run in gibberish too, and the other correct ones get 8 s. With
 * {@code MCPRACE_FIRST_SEED}, which is for scoring, every one is run to its end, in English alone.
 */
@Timeout(value = 4, unit = TimeUnit.HOURS)
class PopulationTest {
    private static final double PERCENT = Double.parseDouble(System.getenv().getOrDefault("MCPRACE_POPULATION", "0.1"));
    private static final boolean SCORING = System.getenv("MCPRACE_FIRST_SEED") != null;
    private static final long FIRST_SEED = Long.parseLong(System.getenv().getOrDefault("MCPRACE_FIRST_SEED", "100000"));

    /** All that is kept of a campaign, since its histories are large. */
    private record Row(
            long seed, Verdict verdict, boolean error, boolean found, boolean suspected, boolean open, String text) {}

    private static boolean inFull(long seed) {
        return SCORING || seed % 25 == 0;
    }

    private static List<Row> run(LongFunction<Blueprint> population, int size, Predicate<Row> wrong) {
        List<Row> rows = LongStream.range(FIRST_SEED, FIRST_SEED + Math.round(size * PERCENT / 100))
                .mapToObj(population)
                .flatMap(server ->
                        !SCORING && inFull(server.seed()) ? Stream.of(server, server.inGibberish()) : Stream.of(server))
                .toList()
                .parallelStream()
                .map(server -> Generated.run(
                        server, inFull(server.seed()) || !server.isCorrect() ? null : Duration.ofSeconds(8)))
                .map(run -> new Row(
                        run.server().seed(),
                        run.result().verdict(),
                        run.raisedError(),
                        run.found(),
                        run.suspected(),
                        run.result().gaps().stream().anyMatch(gap -> gap.duty().kind() == Duty.Kind.SUSPICION),
                        run.toString()))
                .toList();
        rows.stream().filter(wrong).forEach(row -> System.out.println("  wrong: " + row.text));
        System.out.printf(
                "%d run, %d with an error, %d found, %d with an open suspicion, verdicts %s%n",
                rows.size(),
                rows.stream().filter(Row::error).count(),
                rows.stream().filter(Row::found).count(),
                rows.stream().filter(Row::open).count(),
                rows.stream().collect(Collectors.groupingBy(Row::verdict, TreeMap::new, Collectors.counting())));
        return rows;
    }

    private static int atLeast(int percent, List<Row> rows) {
        return (rows.size() * percent + 99) / 100;
    }

    @Test
    void noCorrectServerGetsAnError() {
        List<Row> rows = run(Blueprint::correct, 5000, row -> row.error || (row.open && inFull(row.seed)));

        assertThat(rows).filteredOn(Row::error).isEmpty();
        // Giving up is no way to avoid false alarms.
        List<Row> whole = rows.stream().filter(row -> inFull(row.seed)).toList();
        assertThat(whole).filteredOn(Row::open).hasSizeLessThanOrEqualTo(whole.size() / 100);
        assertThat(whole)
                .filteredOn(row -> row.verdict == Verdict.PASS)
                .hasSizeGreaterThanOrEqualTo(whole.size() * 90 / 100);
    }

    @Test
    void nearlyEveryFaultIsFound() {
        List<Row> rows = run(Blueprint::faulty, 1000, row -> !row.found);

        assertThat(rows)
                .filteredOn(row -> row.suspected && row.verdict == Verdict.PASS)
                .isEmpty();
        assertThat(rows).filteredOn(Row::found).hasSizeGreaterThanOrEqualTo(atLeast(96, rows));
    }
}
