package dev.mcprace.campaign;

import dev.mcprace.workload.StateScenarios;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** What a run owes. It passes only when none of it is open. */
public final class Duties {
    /** The figures of the verdict line. A tool with itself is a pair too. */
    public record Totals(
            long writeTools, long writeToolsWorked, long writeToolsRaced, long pairsDue, long pairsJudged) {}

    private final Map<List<Object>, Duty> duties = new LinkedHashMap<>();

    public static Duties of(Collection<Duty> some) {
        Duties all = new Duties();
        some.forEach(all::add);
        return all;
    }

    /** The tries of a duty that is there already are added up. */
    void add(Duty duty) {
        duties.merge(
                duty.key(),
                duty,
                (known, more) ->
                        (known.obstacle() == Duty.Obstacle.TIME ? more.plus(known.done()) : known.plus(more.done())));
    }

    /** For a model that has grown. Pairs keep their tries. The probes of the state go through the writes in turn, and so begin again. */
    void renewTools(List<Duty> owed) {
        Duties renewed = of(owed);
        duties.values().removeIf(duty -> switch (duty.kind()) {
            case WRITE, READ, PROMPT -> true;
            case PROBE -> duty.names().get(0).equals(StateScenarios.NAME) && !renewed.duties.containsKey(duty.key());
            default -> false;
        });
        owed.forEach(duty -> duties.putIfAbsent(duty.key(), duty));
    }

    /** In place of one of the same kind and names. */
    void replace(Duty duty) {
        duties.put(duty.key(), duty);
    }

    void change(Duty.Kind kind, List<String> names, UnaryOperator<Duty> change) {
        duties.computeIfPresent(List.of(kind, names), (key, duty) -> change.apply(duty));
    }

    Optional<Duty> find(Duty.Kind kind, List<String> names) {
        return Optional.ofNullable(duties.get(List.of(kind, names)));
    }

    public List<Duty> all() {
        return List.copyOf(duties.values());
    }

    private Stream<Duty> all(Duty.Kind kind) {
        return duties.values().stream().filter(duty -> duty.kind() == kind);
    }

    public List<Gap> gaps(Shard shard) {
        Map<String, Gap> gaps = new LinkedHashMap<>();
        duties.values().stream()
                .filter(duty -> duty.open(shard))
                .flatMap(Gap::of)
                .forEach(gap -> gaps.putIfAbsent(gap.id(), gap));
        return List.copyOf(gaps.values());
    }

    public List<String> withheld() {
        return duties.values().stream()
                .filter(duty -> duty.obstacle() == Duty.Obstacle.WITHHELD)
                .map(duty -> duty.names().get(0))
                .toList();
    }

    public Totals totals(Shard shard) {
        return new Totals(
                all(Duty.Kind.WRITE).count(),
                all(Duty.Kind.WRITE).filter(write -> write.done() > 0).count(),
                all(Duty.Kind.WRITE)
                        .flatMap(write -> find(
                                Duty.Kind.PAIR,
                                Collections.nCopies(2, write.names().get(0)))
                                .stream())
                        .filter(pair -> !pair.open(shard))
                        .count(),
                all(Duty.Kind.PAIR).count(),
                all(Duty.Kind.PAIR).filter(pair -> !pair.open(shard)).count());
    }
}
