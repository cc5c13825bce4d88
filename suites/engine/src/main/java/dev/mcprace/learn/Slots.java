package dev.mcprace.learn;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.catalog.Tool;
import dev.mcprace.generate.Field;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Slot;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** For a write that works once and is then refused in spite of new markers: finds the {@link Slot} that it has taken. */
record Slots(SoloCalls soloCalls, Tool tool, CallTemplate taken) {
    private static final int MOST_WEEKS = 256;
    private static final int MOST_NUMBERS = 64;
    private static final int MOST_GUESSES = 5;

    Optional<Slot> find() {
        List<String> dates = free(Slot::isDate);
        List<String> numbers = free(JsonNode::isInt);
        return Stream.of(
                        Stream.of(new Slot(dates, MOST_WEEKS)),
                        // A key may name one of only a few things, such as rooms.
                        numbers.stream()
                                .sorted(Comparator.comparing(taken.keys()::contains))
                                .map(number -> new Slot(List.of(number), MOST_NUMBERS)),
                        Stream.of(new Slot(numbers, MOST_NUMBERS)))
                .flatMap(some -> some)
                .filter(slot -> !slot.pointers().isEmpty())
                .distinct()
                .limit(MOST_GUESSES)
                .toList()
                .stream()
                // A limiter too refuses a call and takes the next, but not just those that repeat a value.
                .filter(slot -> works(slot, 1) && !works(slot, 1))
                .findFirst()
                .map(this::narrowed);
    }

    /** The user's values stay as they were given, and so does what may make a call slow. */
    private List<String> free(Predicate<JsonNode> kind) {
        Map<String, List<JsonNode>> given = soloCalls.hints().values();
        return Links.arguments(taken).entrySet().stream()
                .filter(argument -> kind.test(argument.getValue()))
                .map(Map.Entry::getKey)
                .filter(pointer -> !taken.sources().containsKey(pointer)
                        && !Field.at(pointer).isWait())
                .filter(pointer -> !given.containsKey(Field.at(pointer).name())
                        && !given.containsKey(
                                tool.name() + "." + Field.at(pointer).name()))
                .toList();
    }

    private Slot narrowed(Slot slot) {
        int count = slot.count();
        while (count > 2 && !works(slot, count - 1)) {
            count /= 2;
        }
        return new Slot(slot.pointers(), count);
    }

    private boolean works(Slot slot, int places) {
        return Drafts.of(taken, tool, slot.moved(taken.params(), places), taken.sources())
                .flatMap(soloCalls::perform)
                .filter(Attempt::promising)
                .isPresent();
    }
}
