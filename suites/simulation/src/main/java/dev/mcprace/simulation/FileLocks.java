package dev.mcprace.simulation;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.TreeMap;

/** The locks on the files of one folder. The first in each queue holds the lock. */
final class FileLocks {
    private record Claim(SimulatedProcess owner, Runnable granted) {}

    private final Map<String, Deque<Claim>> queues = new TreeMap<>();

    void acquire(String file, SimulatedProcess owner, Runnable granted) {
        Deque<Claim> queue = queues.computeIfAbsent(file, name -> new ArrayDeque<>());
        queue.add(new Claim(owner, granted));
        if (queue.size() == 1) {
            granted.run();
        }
    }

    void release(String file) {
        Deque<Claim> queue = requireNonNull(queues.get(file));
        queue.remove();
        grantNext(queue);
    }

    void releaseAll(SimulatedProcess dead) {
        for (Deque<Claim> queue : queues.values()) {
            boolean held = !queue.isEmpty() && queue.element().owner.equals(dead);
            queue.removeIf(claim -> claim.owner.equals(dead));
            if (held) {
                grantNext(queue);
            }
        }
    }

    private static void grantNext(Deque<Claim> queue) {
        Claim next = queue.peek();
        if (next != null) {
            next.owner.after(0, next.granted);
        }
    }
}
