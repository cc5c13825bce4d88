package dev.mcprace.scenario;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;

/** The serial orders of a scenario's calls. Phases keep their order; calls within a phase are permuted. */
public final class Orders {
    private Orders() {}

    /** The order as written first, then its reverse, then the rest: all of them if there are at most {@code most}. */
    public static List<List<Call>> of(List<List<Call>> phases, int most) {
        Set<List<Call>> orders = new LinkedHashSet<>();
        Random random = new Random(1);
        long possible = 1;
        for (List<Call> phase : phases) {
            for (int size = 2; size <= phase.size(); size++) {
                possible = Math.min(most, possible * size);
            }
        }
        for (int round = 0; orders.size() < possible; round++) {
            List<Call> order = new ArrayList<>();
            for (List<Call> phase : phases) {
                List<Call> permuted = new ArrayList<>(phase);
                if (round == 1) {
                    Collections.reverse(permuted);
                } else if (round > 1) {
                    Collections.shuffle(permuted, random);
                }
                order.addAll(permuted);
            }
            orders.add(order);
        }
        return List.copyOf(orders);
    }
}
