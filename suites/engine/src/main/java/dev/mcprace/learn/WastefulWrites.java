package dev.mcprace.learn;

import dev.mcprace.model.CallTemplate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Tells the writes that worked by design from those that worked by accident or were made slow, and would waste scenarios. */
record WastefulWrites(List<CallTemplate> templates) {
    private static final int MOST_DEPTH = 4;

    /**
     * Each tool keeps at least one template.
     *
     * @param storing the tools that store made-up values as they are, and so need nothing from another's reply
     */
    static List<CallTemplate> without(List<CallTemplate> writers, Set<String> storing) {
        WastefulWrites accidents = new WastefulWrites(writers);
        return CallTemplate.byTool(writers).stream()
                .flatMap(own -> {
                    List<CallTemplate> sound = own.stream()
                            .filter(template ->
                                    !accidents.unsound(template, storing) && template.millis() < TriedCalls.SLOW_MILLIS)
                            .toList();
                    return (sound.isEmpty() ? own : sound).stream();
                })
                .map(template -> accidents.withSoundSources(template, storing, MOST_DEPTH))
                .toList();
    }

    /** A text from a reply may be a duration, and then differs from run to run. */
    private boolean unsound(CallTemplate template, Set<String> storing) {
        return guessesAnId(template)
                || takesWhatIsThere(template)
                || (storing.contains(template.key()) && takesTextFromReply(template));
    }

    private CallTemplate withSoundSources(CallTemplate template, Set<String> storing, int depth) {
        Map<String, CallTemplate.Source> sources = new LinkedHashMap<>(template.sources());
        sources.replaceAll((pointer, source) -> {
            CallTemplate provider = source.template();
            CallTemplate sound = templates.stream()
                    .filter(other -> other.sameTool(provider) && unsound(provider, storing) && !unsound(other, storing))
                    .findFirst()
                    .orElse(provider);
            return depth == 0
                    ? source
                    : new CallTemplate.Source(
                            withSoundSources(sound, storing, depth - 1),
                            source.inReply(),
                            source.selector(),
                            source.ordinal());
        });
        return template.withSources(sources);
    }

    /** A small number names something only while the things of earlier calls are still there. */
    boolean guessesAnId(CallTemplate template) {
        return templates.stream()
                .filter(other -> !other.sources().isEmpty() && other.sameTool(template))
                .flatMap(other -> other.sources().keySet().stream())
                .anyMatch(pointer -> template.params().at(pointer).isNumber()
                        && !template.sources().containsKey(pointer));
    }

    /** A list shows a race's new store nothing to take, where another call of this tool brings its own record. */
    private boolean takesWhatIsThere(CallTemplate template) {
        return template.sources().entrySet().stream()
                .anyMatch(link -> link.getValue().inReply()
                        && !link.getValue().template().solo().writes()
                        && link.getValue().template().sources().isEmpty()
                        && !link.getValue().template().namesSample()
                        && template.prerequisites().isEmpty()
                        && templates.stream()
                                .filter(other -> other.sameTool(template))
                                .flatMap(other -> other.origin(link.getKey()).stream())
                                .anyMatch(origin ->
                                        !origin.inReply() || origin.template().bringsMarker()));
    }

    private static boolean takesTextFromReply(CallTemplate template) {
        return template.sources().entrySet().stream()
                .anyMatch(link -> link.getValue().inReply()
                        && template.params().at(link.getKey()).isTextual());
    }
}
