package dev.mcprace.generate;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.RandomGenerator;
import net.jqwik.api.sessions.JqwikSession;

/** Uniform choices as jqwik arbitraries, and seeded values from any arbitrary outside a jqwik property. */
public final class Draw {
    private static final int SIZE = 100;

    private Draw() {}

    /** The same seed gives the same value. */
    public static <T> T one(Arbitrary<T> arbitrary, long seed) {
        return first(arbitrary, seed, values -> values.findFirst()).orElseThrow();
    }

    /** Hands an endless stream of values to the search, which must not keep it. */
    static <T, R> Optional<R> first(Arbitrary<T> arbitrary, long seed, Function<Stream<T>, Optional<R>> search) {
        // Neighbouring seeds give java.util.Random nearly the same first values.
        Random random = new Random(new SplittableRandom(seed).nextLong());
        List<R> found = new ArrayList<>();
        JqwikSession.run(() -> {
            RandomGenerator<T> generator = arbitrary.generator(SIZE);
            search.apply(Stream.generate(() -> generator.next(random).value())).ifPresent(found::add);
        });
        return found.stream().findFirst();
    }

    // jqwik's own integers lean towards small values, and its choices hash every option.
    public static Arbitrary<Integer> between(int least, int most) {
        return Arbitraries.randomValue(random -> least + random.nextInt(most - least + 1));
    }

    public static <T> Arbitrary<T> oneOf(List<T> options) {
        return between(0, options.size() - 1).map(options::get);
    }

    public static Arbitrary<Boolean> chance(double probability) {
        return Arbitraries.randomValue(random -> random.nextDouble() < probability);
    }

    public static <T> Arbitrary<T> either(double probability, Arbitrary<T> likely, Arbitrary<T> otherwise) {
        return chance(probability).flatMap(first -> first ? likely : otherwise);
    }

    public static <T> Arbitrary<List<T>> several(Arbitrary<Integer> size, Arbitrary<T> element) {
        return size.flatMap(count -> element.list().ofSize(count));
    }

    public static <T> Arbitrary<List<T>> shuffled(List<T> values) {
        return Arbitraries.randomValue(random -> {
            List<T> copy = new ArrayList<>(values);
            Collections.shuffle(copy, random);
            return copy;
        });
    }

    public static Arbitrary<Long> seeds() {
        return Arbitraries.randomValue(Random::nextLong);
    }
}
