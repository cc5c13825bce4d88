package dev.mcprace.simulation;

import java.util.ArrayList;
import java.util.List;

/** Lets readers be told to stop reading. As with a real one, a read that has begun still gets its bytes. */
final class Valve {
    private final List<Runnable> waiting = new ArrayList<>();
    private boolean shut;

    boolean isShut() {
        return shut;
    }

    void shut() {
        shut = true;
    }

    void open() {
        shut = false;
        List<Runnable> readers = List.copyOf(waiting);
        waiting.clear();
        readers.forEach(Runnable::run);
    }

    void pass(Runnable reader) {
        if (shut) {
            waiting.add(reader);
        } else {
            reader.run();
        }
    }
}
