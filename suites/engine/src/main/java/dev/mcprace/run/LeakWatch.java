package dev.mcprace.run;

import dev.mcprace.base.SetupException;
import dev.mcprace.history.Event;
import dev.mcprace.wire.Markers;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Notices when a fresh instance knows what an earlier one was told, which means that the state is not in {dir} alone. */
public final class LeakWatch {
    private static final int MOST_REMEMBERED = 200_000;

    /** Writing has to stop. */
    public static final class Leak extends SetupException {
        private static final long serialVersionUID = 1L;

        public Leak(String why) {
            super(why);
        }

        static Leak returning(String marker) {
            return new Leak(
                    "a fresh instance with an empty {dir} returned '" + marker
                            + "', which was written to an earlier one. So the server keeps state somewhere real,"
                            + " and mcprace has stopped writing. Point all of its state at {dir}. What was written so far holds values that start with 'zq'.");
        }
    }

    /** Sorted numbers, since a long run writes so many markers that their texts would fill most of the heap. */
    private int[] writtenEarlier = {};

    private final Set<String> writtenHere = new HashSet<>();
    private final Set<String> sentHere = new HashSet<>();
    private String instance = "";

    /** Cheap resets reuse their folders, so this cannot tell them apart. The runner watches those itself. */
    public void inspect(Run run) {
        inspect(run, run.dir());
    }

    void inspect(Run run, String itsInstance) {
        if (!itsInstance.equals(instance)) {
            writtenHere.removeIf(this::wasWrittenEarlier);
            if (!writtenHere.isEmpty() && writtenEarlier.length < MOST_REMEMBERED) {
                writtenEarlier = IntStream.concat(
                                IntStream.of(writtenEarlier),
                                writtenHere.stream().mapToInt(LeakWatch::number))
                        .sorted()
                        .toArray();
            }
            writtenHere.clear();
            sentHere.clear();
            instance = itsInstance;
        }
        // A call's own sample file is there before the call is sent, and any listing shows it.
        run.scenario().samples().forEach(name -> sentHere.addAll(Markers.in(name)));
        for (Event event :
                writtenEarlier.length == 0 ? List.<Event>of() : run.history().events()) {
            if (event instanceof Event.Sent sent) {
                sentHere.addAll(Markers.in(sent.frame().text()));
            } else if (event instanceof Event.Received received) {
                Markers.in(received.frame().text()).stream()
                        .filter(marker -> wasWrittenEarlier(marker) && !sentHere.contains(marker))
                        .findFirst()
                        .ifPresent(marker -> {
                            throw Leak.returning(marker);
                        });
            }
        }
        run.scenario().calls().stream()
                .filter(call -> call.solo().writes())
                .forEach(call -> writtenHere.addAll(Markers.in(call.params())));
    }

    private boolean wasWrittenEarlier(String marker) {
        return Arrays.binarySearch(writtenEarlier, number(marker)) >= 0;
    }

    /** Six letters or digits fit into 32 bits. */
    private static int number(String marker) {
        return Integer.parseUnsignedInt(marker, 2, Markers.LENGTH, Character.MAX_RADIX);
    }
}
