package dev.mcprace.check;

import java.math.BigInteger;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** An id that gives access has to be stolen first, unless it comes from a counter or a clock. */
final class GuessableIds {
    private static final Pattern NUMBER = Pattern.compile("\\d{1,40}");
    private static final BigInteger MOST_GUESSES = BigInteger.valueOf(1000);

    private GuessableIds() {}

    /** Lowered for this reason, unless the last two of these ids show the way to the next. */
    static Suspicion weigh(Suspicion suspicion, List<String> ids, String excuse) {
        return ids.size() > 1 && follows(ids.get(ids.size() - 2), ids.get(ids.size() - 1))
                ? suspicion.explained(Stream.concat(
                                suspicion.details().stream(),
                                Stream.of("Anyone can guess such an id: two in a row differ only by a small number."))
                        .toList())
                : suspicion.lowered(Basis.SHOULD, excuse);
    }

    static boolean follows(String earlier, String later) {
        List<BigInteger> from = numbers(earlier);
        List<BigInteger> to = numbers(later);
        return !earlier.equals(later)
                && NUMBER.matcher(earlier)
                        .replaceAll("0")
                        .equals(NUMBER.matcher(later).replaceAll("0"))
                && IntStream.range(0, from.size())
                                .mapToObj(i ->
                                        to.get(i).subtract(from.get(i)).abs().add(BigInteger.ONE))
                                .reduce(BigInteger.ONE, BigInteger::multiply)
                                .compareTo(MOST_GUESSES)
                        <= 0;
    }

    private static List<BigInteger> numbers(String id) {
        return NUMBER.matcher(id)
                .results()
                .map(number -> new BigInteger(number.group()))
                .toList();
    }
}
