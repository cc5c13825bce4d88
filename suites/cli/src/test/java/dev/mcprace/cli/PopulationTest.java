package dev.mcprace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.campaign.Verdict;
import dev.mcprace.fixtures.generated.Blueprint;
import dev.mcprace.fixtures.generated.Trait;
import java.time.Duration;
import java.util.List;
import java.util.Map;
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
 * correct and 1,000 faulty ones to run. Below 100, only one in 25 is run in gibberish too, and the other correct ones get 8 s.
 */
@Timeout(value = 4, unit = TimeUnit.HOURS)
class PopulationTest {
    private static final double PERCENT = Double.parseDouble(System.getenv().getOrDefault("MCPRACE_POPULATION", "0.1"));

    private static final long FIRST_SEED = 100_000;

    /** All that is kept of a campaign, since its histories are large. */
    private record Row(long seed, boolean gibberish, Verdict verdict, boolean error, boolean found, String text) {}

    private static boolean inFull(long seed) {
        return PERCENT == 100 || seed % 25 == 0;
    }

    private static List<Row> run(LongFunction<Blueprint> population, int size) {
        return LongStream.range(FIRST_SEED, FIRST_SEED + Math.round(size * PERCENT / 100))
                .mapToObj(population)
                .flatMap(server -> inFull(server.seed()) ? Stream.of(server, server.inGibberish()) : Stream.of(server))
                .toList()
                .parallelStream()
                .map(server -> Generated.run(
                        server, inFull(server.seed()) || !server.isCorrect() ? null : Duration.ofSeconds(8)))
                .map(run -> new Row(
                        run.server().seed(),
                        run.server().has(Trait.GIBBERISH),
                        run.result().verdict(),
                        run.raisedError(),
                        run.found(),
                        run.toString()))
                .toList();
    }

    private static void print(String title, List<Row> rows, Predicate<Row> wrong) {
        rows.stream().filter(wrong).forEach(row -> System.out.println("  wrong: " + row.text));
        rows.stream()
                .collect(Collectors.partitioningBy(Row::gibberish))
                .forEach((gibberish, some) -> System.out.printf(
                        "%s, %s: %d run, %d with an error, %d found, verdicts %s%n",
                        title,
                        gibberish ? "gibberish" : "English",
                        some.size(),
                        some.stream().filter(Row::error).count(),
                        some.stream().filter(Row::found).count(),
                        some.stream()
                                .collect(Collectors.groupingBy(Row::verdict, TreeMap::new, Collectors.counting()))));
        System.out.println(title + ", with another verdict in gibberish: "
                + rows.stream()
                        .collect(Collectors.groupingBy(Row::seed, Collectors.mapping(Row::verdict, Collectors.toSet())))
                        .entrySet()
                        .stream()
                        .filter(verdicts -> verdicts.getValue().size() > 1)
                        .map(Map.Entry::getKey)
                        .sorted()
                        .toList());
    }

    @Test
    void noCorrectServerGetsAnError() {
        List<Row> rows = run(Blueprint::correct, 5000);
        print("correct", rows, Row::error);

        assertThat(rows).filteredOn(Row::error).isEmpty();
        // Giving up is no way to avoid false alarms.
        List<Row> whole = rows.stream().filter(row -> inFull(row.seed)).toList();
        assertThat(whole)
                .filteredOn(row -> row.verdict == Verdict.PASS)
                .hasSizeGreaterThanOrEqualTo(whole.size() * 90 / 100);
    }

    @Test
    void nearlyEveryFaultIsFound() {
        List<Row> rows = run(Blueprint::faulty, 1000);
        print("faulty", rows, row -> !row.found);

        assertThat(rows).filteredOn(Row::found).hasSizeGreaterThanOrEqualTo(rows.size() * 96 / 100);
    }
}
