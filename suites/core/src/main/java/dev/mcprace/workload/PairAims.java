package dev.mcprace.workload;

import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.ServerModel;
import dev.mcprace.model.Traces;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Lists the ways in which a pair of tools has to be raced. */
public record PairAims(ServerModel model) {
    /** They find a race that shows in one try of seven 95 times in 100. */
    public static final int SAMPLED_TRIES = 20;

    /** Beyond this lag, each call of a try waits so long that every way gets one round. */
    private static final long CHEAP_SETTLING_MILLIS = 200;

    /** The two tools may be the same. */
    public List<Aim> of(String one, String other) {
        List<Aim.Keys> keys = one.equals(other) ? keysOf(one) : List.of(Aim.Keys.ONE_RECORD, Aim.Keys.APART);
        int ways = 2 * keys.size();
        int rounds = model.state().settleMillis() > CHEAP_SETTLING_MILLIS || quiet(one) || quiet(other)
                ? 1
                : (SAMPLED_TRIES + ways - 1) / ways;
        List<Aim> aims = new ArrayList<>();
        for (int round = 0; round < rounds; round++) {
            for (boolean reversed : List.of(false, true)) {
                for (Aim.Keys shared : keys) {
                    aims.add(new Aim(shared, reversed, round, ""));
                }
            }
            if (round == 0 && model.state().resettable()) {
                preemptions(one, false, keys).forEach(aims::add);
                preemptions(other, true, one.equals(other) ? List.of() : keys).forEach(aims::add);
            }
        }
        return aims;
    }

    /** Most such tools only read, so they are not worth a sample. */
    private boolean quiet(String tool) {
        return model.state().writers().stream().anyMatch(writer -> writer.tool().equals(tool))
                && model.state().provenWriters().stream()
                        .noneMatch(writer -> writer.tool().equals(tool));
    }

    private Stream<Aim> preemptions(String tool, boolean reversed, List<Aim.Keys> keys) {
        return Traces.holdPoints(model.state().traces().of(tool)).stream()
                .flatMap(point -> keys.stream().map(shared -> new Aim(shared, reversed, 0, point)));
    }

    /** Those that differ for this tool. With no serial orders, one write could not be told to have rightly overwritten another. */
    private List<Aim.Keys> keysOf(String tool) {
        List<CallTemplate> own = model.state().writers().stream()
                .filter(writer -> writer.tool().equals(tool))
                .toList();
        boolean linked = own.stream().anyMatch(CallTemplate::linked);
        boolean free = own.stream()
                .anyMatch(writer -> !Conflicts.free(writer.params(), writer).isEmpty());
        return Stream.of(Aim.Keys.values())
                .filter(keys -> model.state().resettable() || keys == Aim.Keys.APART)
                .filter(keys -> (linked || !keys.shareRecord()) && (free || !keys.shareValue()))
                .toList();
    }
}
