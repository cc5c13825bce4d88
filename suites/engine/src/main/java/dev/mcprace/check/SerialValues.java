package dev.mcprace.check;

import dev.mcprace.compare.Places;
import dev.mcprace.wire.Markers;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What the serial runs have at one place. Its {@link PlaceType} follows from this alone.
 *
 * @param expected the word of the serial run that the race is set against
 * @param possible the words of all serial runs
 * @param withoutOne the further words of the runs that leave one write out
 * @param field what they have in that field, over all records
 */
record SerialValues(String expected, Set<String> possible, Set<String> withoutOne, Field field) {
    /** The word of a run that does not have the place. */
    static final String ABSENT = "";

    private static final Pattern NUMBER = Pattern.compile("(?:(?<!\\w)-)?\\d{1,15}(?:\\.\\d+)?(?=\\D*$)");

    enum Field {
        /** It differs between equal serial runs somewhere. */
        VARIES,
        /** It holds several numbers, and nothing else. */
        NUMBERS,
        WORDS
    }

    PlaceType type() {
        if (field == Field.VARIES) {
            return PlaceType.NOISE;
        }
        if (withoutOne.stream().allMatch(ABSENT::equals)) {
            return field == Field.NUMBERS ? PlaceType.FRESH_ID : PlaceType.CONSTANT;
        }
        return withoutOne.stream().allMatch(word -> word.equals(ABSENT) || difference(expected, word) == 1)
                ? PlaceType.COUNTER
                : PlaceType.VALUE;
    }

    /** A word of another form may be a random one that the serial runs did not give away. */
    boolean hasFormOf(String word) {
        return word.equals(ABSENT) || possible.stream().map(Places::form).anyMatch(Places.form(word)::equals);
    }

    /** The last number in a word, as in {@code note-3}. */
    static Optional<Double> number(String word) {
        return NUMBER.matcher(Markers.in(word).isEmpty() ? word : "")
                .results()
                .findFirst()
                .map(match -> Double.valueOf(match.group()));
    }

    /** Not a number unless both are. */
    static double difference(String one, String other) {
        return number(one).orElse(Double.NaN) - number(other).orElse(Double.NaN);
    }
}
