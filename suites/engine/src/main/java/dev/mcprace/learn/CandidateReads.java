package dev.mcprace.learn;

import dev.mcprace.base.Text;
import dev.mcprace.model.Observers;
import dev.mcprace.scenario.Call;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Chooses the reads that look for a call's effect, which is not known yet. */
final class CandidateReads {
    private static final int LEAST = 16;
    private static final int MOST = 64;

    private CandidateReads() {}

    /** As many as are quick, and first those that are named like the call. */
    static List<Call> of(Call call, List<Call> reads) {
        if (reads.size() <= LEAST) {
            return reads;
        }
        List<Call> chosen = new ArrayList<>();
        long millis = 0;
        for (Call read : reads.stream()
                .sorted(Comparator.comparing(read -> -sharedWords(read.tool(), call.tool())))
                .limit(MOST)
                .toList()) {
            millis += read.solo().millis();
            if (chosen.size() < LEAST || millis <= Observers.LOOK_MILLIS) {
                chosen.add(read);
            }
        }
        return chosen;
    }

    /** By their beginnings, so that a plural counts. */
    private static long sharedWords(String name, String other) {
        return Text.words(name).stream()
                .filter(word -> Text.words(other).stream()
                        .anyMatch(theirs -> word.regionMatches(
                                0, theirs, 0, Math.max(3, Math.min(word.length(), theirs.length()) - 1))))
                .count();
    }
}
