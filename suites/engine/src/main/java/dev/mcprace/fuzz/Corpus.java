package dev.mcprace.fuzz;

import dev.mcprace.base.Text;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;

/** The scenarios that reached something new, and all that has been reached. It is bounded, and shared between jobs. */
public final class Corpus {
    private static final int MOST_ENTRIES = 500;
    private static final int MOST_FEATURES = 100_000;
    private static final int MOST_BEHAVIOURS_OF_ONE_TOOL = 24;
    private static final double ORDER_WORTH = 0.002;

    /** {@code behaviour} says that it showed a new reply or state, and not just a new order. */
    public record Entry(Scenario scenario, List<String> features, boolean behaviour) {}

    /** Keeps entries beyond this run. */
    public interface Store {
        Store NOWHERE = new Store() {};

        default void put(Entry entry) {}

        default void remove(Entry entry) {}
    }

    private static final class Slot {
        final Entry entry;
        int picks;

        Slot(Entry entry) {
            this.entry = entry;
        }

        /** Deep and little-tried entries come first. */
        double energy() {
            return entry.behaviour
                    ? Math.min(4, entry.scenario.calls().size()) / Math.pow(1 + picks / 20.0, 2)
                    : ORDER_WORTH / (1 + picks);
        }
    }

    private final Store store;
    private final List<Slot> slots = new ArrayList<>();
    private final Set<String> seen = new HashSet<>();
    private final Map<String, Integer> behaviours = new HashMap<>();
    private final Map<String, SortedSet<String>> relatives = new HashMap<>();
    private final int resumed;

    public Corpus(List<Entry> stored, Store store) {
        this.store = store;
        stored.forEach(this::admit);
        this.resumed = slots.size();
    }

    /** Whether this is the first sight of it. A tool whose every reply differs soon stops counting. */
    public synchronized boolean discover(Features.Behaviour behaviour) {
        return behaviours.getOrDefault(behaviour.subject(), 0) < MOST_BEHAVIOURS_OF_ONE_TOOL
                && discover(behaviour.key())
                && behaviours.merge(behaviour.subject(), 1, Integer::sum) > 0;
    }

    public synchronized boolean discover(String feature) {
        return seen.size() < MOST_FEATURES && seen.add(feature);
    }

    public synchronized void add(Entry entry) {
        store.put(entry);
        admit(entry);
    }

    /** For this run alone, since the user's file has it already. */
    public synchronized void seed(Scenario scenario) {
        admit(new Entry(scenario, List.of(), true));
    }

    private void admit(Entry entry) {
        seen.addAll(entry.features);
        slots.add(new Slot(entry));
        if (entry.behaviour) {
            relate(entry.scenario.calls().stream()
                    .map(Call::subject)
                    .distinct()
                    .limit(8)
                    .toList());
        }
        if (slots.size() > MOST_ENTRIES) {
            Slot spent = Collections.min(
                    slots,
                    Comparator.comparing((Slot slot) -> slot.entry.behaviour).thenComparingDouble(Slot::energy));
            slots.remove(spent);
            store.remove(spent.entry);
        }
    }

    /** Notes that these tools touch the same state. */
    public synchronized void relate(List<String> tools) {
        tools.forEach(
                tool -> relatives.computeIfAbsent(tool, key -> new TreeSet<>()).addAll(tools));
    }

    synchronized List<String> relativesOf(String tool) {
        return List.copyOf(relatives.getOrDefault(tool, new TreeSet<>()));
    }

    /** Empty at times, and more often as the entries wear out, so that new beginnings are tried too. */
    synchronized Optional<Scenario> pick(Random random, Predicate<Scenario> usable) {
        double left = random.nextDouble()
                * (0.5 + slots.stream().mapToDouble(Slot::energy).sum());
        for (Slot slot : slots) {
            left -= slot.energy();
            if (left < 0) {
                slot.picks++;
                return Optional.of(slot.entry.scenario).filter(usable);
            }
        }
        return Optional.empty();
    }

    public synchronized int size() {
        return slots.size();
    }

    public synchronized String describe() {
        return "The corpus has " + Text.count(slots.size(), "scenario") + " and knows "
                + Text.count(seen.size(), "behaviour") + (resumed > 0 ? "; it was resumed with " + resumed + "." : ".");
    }
}
