package dev.mcprace.jcstress;

import dev.mcprace.base.SetupException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.openjdk.jcstress.infra.results.LL_Result;

/** A new instance of one of the adapters under test. They take turns, so that one JVM probe serves them all. */
final class Subject<T extends Adapter> {
    static final String PROPERTY = "mcprace.adapters";
    static final String OK = "ok";
    /** Matches the outcomes, of any adapter, that are fine. */
    static final String ACCEPTED = "[^,]*, ok.*";

    private static final long LONGEST_WAIT_NANOS = 300_000;
    private static final AtomicLong IDS = new AtomicLong(1_000_000);
    private static final Map<Class<?>, List<Class<?>>> BY_PART = new ConcurrentHashMap<>();

    private final AtomicInteger arrived = new AtomicInteger();
    final Wire wire = new Wire();
    final long id = IDS.addAndGet(2);
    final T adapter;

    Subject(Class<T> part) {
        List<Class<?>> adapters = BY_PART.computeIfAbsent(
                part,
                key -> Stream.of(System.getProperty(PROPERTY).split(",", -1))
                        .<Class<?>>map(Subject::load)
                        .filter(part::isAssignableFrom)
                        .toList());
        try {
            adapter = part.cast(adapters.get((int) (id / 2 % adapters.size()))
                    .getConstructor(OutputStream.class)
                    .newInstance(wire));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    static Class<? extends Adapter> load(String name) {
        try {
            Class<? extends Adapter> type =
                    Class.forName(name, false, Subject.class.getClassLoader()).asSubclass(Adapter.class);
            return type.getConstructor(OutputStream.class).getDeclaringClass();
        } catch (ClassNotFoundException e) {
            throw new SetupException("the adapter " + name + " is not on the class path; add --class-path", e);
        } catch (ClassCastException | NoSuchMethodException e) {
            throw new SetupException(
                    name + " must implement Adapter, and have a public constructor that takes an OutputStream", e);
        }
    }

    /** jcstress aligns its actors once for many pairs, and with calls as slow as these they would drift apart. */
    void meet() {
        arrived.incrementAndGet();
        long until = System.nanoTime() + LONGEST_WAIT_NANOS;
        while (arrived.get() < 2 && System.nanoTime() < until) {
            Thread.onSpinWait();
        }
    }

    static String request(long id) {
        return "{\"jsonrpc\":\"2.0\",\"id\":" + id + ",\"method\":\"ping\"}";
    }

    String reply() {
        return "{\"jsonrpc\":\"2.0\",\"id\":" + id + ",\"result\":{\"mark\":\"" + mark() + "\"}}";
    }

    private String mark() {
        return "reply-" + id;
    }

    /** Judges what the caller was told. */
    String judge(List<String> told, boolean mayFail) {
        if (told.size() != 1) {
            return told.isEmpty() ? "the caller was never told" : "the caller was told twice";
        }
        return told.get(0).contains(mark())
                ? OK
                : mayFail ? OK + " (failed)" : "the caller got something other than its reply";
    }

    void conclude(LL_Result result, String outcome) {
        result.r1 = adapter.getClass().getName();
        result.r2 = outcome;
        adapter.dispose();
    }
}
