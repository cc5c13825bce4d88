package dev.mcprace.history;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every event of one run of a scenario, in time order. */
public final class History {
    private final List<Event> events;
    // Most checks ask for rare events, and need not walk the frames for them.
    private final List<Event> withoutFrames = new ArrayList<>();

    public History(List<Event> events) {
        this.events = List.copyOf(events);
        for (Event event : events) {
            if (!(event instanceof Event.Sent || event instanceof Event.Received)) {
                withoutFrames.add(event);
            }
        }
    }

    public List<Event> events() {
        return events;
    }

    public <T extends Event> Stream<T> all(Class<T> type) {
        boolean frames = type.isAssignableFrom(Event.Sent.class) || type.isAssignableFrom(Event.Received.class);
        return (frames ? events : withoutFrames)
                .stream().filter(type::isInstance).map(type::cast);
    }

    /** What a hook saw this call do. */
    public List<TraceEntry> traceOf(String call) {
        return all(Event.Traced.class)
                .filter(traced -> traced.call().equals(call))
                .map(Event.Traced::entry)
                .toList();
    }

    public boolean did(Action action) {
        return all(Event.Acted.class).anyMatch(acted -> acted.action() == action);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof History history && events.equals(history.events);
    }

    @Override
    public int hashCode() {
        return events.hashCode();
    }

    /** The operations of an API that our double answered only with their examples. */
    public List<String> unmodelled() {
        return all(Event.Checked.class)
                .map(Event.Checked::what)
                .filter(what -> what.startsWith(Event.Checked.UNMODELLED))
                .map(what -> what.substring(Event.Checked.UNMODELLED.length()))
                .distinct()
                .toList();
    }
}
