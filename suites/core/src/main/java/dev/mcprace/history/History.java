package dev.mcprace.history;

import java.util.List;
import java.util.stream.Stream;

/** Every event of one run of a scenario, in time order. */
public record History(List<Event> events) {
    public History {
        events = List.copyOf(events);
    }

    public <T extends Event> Stream<T> all(Class<T> type) {
        return events.stream().filter(type::isInstance).map(type::cast);
    }

    public boolean did(Action action) {
        return all(Event.Acted.class).anyMatch(acted -> acted.action() == action);
    }
}
