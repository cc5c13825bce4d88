package dev.mcprace.base;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/** Keeps the results of a pure function of texts that come up again and again. When it is full, it starts anew. */
public final class Memo<T> {
    private static final long MOST_CHARACTERS = 1_000_000;

    /** What an entry costs beside its text. */
    private static final int ENTRY_CHARACTERS = 100;

    private final Function<String, T> function;
    private final Map<String, T> results = new ConcurrentHashMap<>();
    private final AtomicLong characters = new AtomicLong();

    public Memo(Function<String, T> function) {
        this.function = function;
    }

    public T of(String text) {
        T known = results.get(text);
        if (known != null) {
            return known;
        }
        T result = function.apply(text);
        results.put(text, result);
        if (characters.addAndGet(ENTRY_CHARACTERS + (long) text.length()) > MOST_CHARACTERS) {
            results.clear();
            characters.set(0);
        }
        return result;
    }
}
