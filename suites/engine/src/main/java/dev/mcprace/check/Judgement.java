package dev.mcprace.check;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * What the checks made of one run: it holds, it is violated, or it is unknown. Unknown is never a pass.
 *
 * @param unknown why a check could not tell, in words that follow "not judged, since"
 */
public record Judgement(List<Suspicion> suspicions, List<String> unknown) {
    public static final Judgement HOLDS = new Judgement(List.of(), List.of());

    static Judgement of(Stream<Suspicion> suspicions) {
        return new Judgement(suspicions.toList(), List.of());
    }

    static Judgement violated(Suspicion suspicion) {
        return of(Stream.of(suspicion));
    }

    public static Judgement unknown(String why) {
        return new Judgement(List.of(), List.of(why));
    }

    public Judgement and(Judgement other) {
        return other.equals(HOLDS)
                ? this
                : new Judgement(
                        Stream.concat(suspicions.stream(), other.suspicions.stream())
                                .toList(),
                        Stream.concat(unknown.stream(), other.unknown.stream()).toList());
    }

    Judgement map(UnaryOperator<Suspicion> change) {
        return new Judgement(suspicions.stream().map(change).toList(), unknown);
    }
}
