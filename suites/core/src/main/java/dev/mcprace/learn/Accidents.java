package dev.mcprace.learn;

import dev.mcprace.model.CallTemplate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Tells the writes that worked by design from those that worked by accident or were made slow, and would waste scenarios. */
record Accidents(List<CallTemplate> templates) {
    private static final int MOST_DEPTH = 4;

    /**
     * Each tool keeps at least one template.
     *
     * @param storing the tools that store made-up values as they are, and so need nothing from another's reply
     */
    static List<CallTemplate> without(List<CallTemplate> writers, Set<String> storing) {
        Accidents accidents = new Accidents(writers);
        return CallTemplate.byTool(writers).stream()
                .flatMap(own -> {
                    List<CallTemplate> sound = own.stream()
                            .filter(template -> !accidents.guessesAnId(template)
                                    && template.millis() < Trials.SLOW_MILLIS
                                    && !(storing.contains(template.key()) && takesTextFromReply(template)))
                            .toList();
                    return (sound.isEmpty() ? own : sound).stream();
                })
                .map(template -> accidents.withSoundSources(template, MOST_DEPTH))
                .toList();
    }

    private CallTemplate withSoundSources(CallTemplate template, int depth) {
        Map<String, CallTemplate.Source> sources = new LinkedHashMap<>(template.sources());
        sources.replaceAll((pointer, source) -> {
            CallTemplate provider = source.template();
            CallTemplate sound = templates.stream()
                    .filter(other -> guessesAnId(provider) && other.key().equals(provider.key()) && !guessesAnId(other))
                    .findFirst()
                    .orElse(provider);
            return depth == 0
                    ? source
                    : new CallTemplate.Source(
                            withSoundSources(sound, depth - 1), source.inReply(), source.selector(), source.ordinal());
        });
        return template.withSources(sources);
    }

    /** A small number names something only while the things of earlier calls are still there. */
    boolean guessesAnId(CallTemplate template) {
        return templates.stream()
                .filter(other -> other.key().equals(template.key()))
                .flatMap(other -> other.sources().keySet().stream())
                .anyMatch(pointer -> template.params().at(pointer).isNumber()
                        && !template.sources().containsKey(pointer));
    }

    private static boolean takesTextFromReply(CallTemplate template) {
        return template.sources().entrySet().stream()
                .anyMatch(link -> link.getValue().inReply()
                        && template.params().at(link.getKey()).isTextual());
    }
}
