package dev.mcprace.learn;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcprace.artifact.Samples;
import dev.mcprace.base.Text;
import dev.mcprace.catalog.Tool;
import dev.mcprace.generate.Field;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.wire.Markers;
import dev.mcprace.world.TargetSpec;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Puts our sample files, and the text that they hold, into a refused call. */
final class SampleGuesses {
    private static final int MOST_TYPES = 3;
    private static final int MOST_FIELDS = 3;
    private static final Map<String, Pattern> WORDS = Map.of(
            "md", words("md|markdown"),
            "json", words("json"),
            "csv", words("csv"),
            "pdf", words("pdfs?"),
            "png", words("png|images?|pictures?|photos?|logo"),
            "docx", words("docx|word"),
            "xlsx", words("xlsx|excel|workbook|spreadsheet"),
            "pptx", words("pptx|powerpoint|presentation"));

    private SampleGuesses() {}

    private static Pattern words(String alternatives) {
        return Pattern.compile("\\b(" + alternatives + ")\\b");
    }

    static Stream<CallTemplate> of(Tool tool, CallTemplate draft, String serversWords) {
        Map<Boolean, List<String>> marked = Links.arguments(draft).entrySet().stream()
                .filter(argument -> !Markers.in(argument.getValue()).isEmpty()
                        && !draft.sources().containsKey(argument.getKey()))
                .map(Map.Entry::getKey)
                .collect(Collectors.partitioningBy(
                        pointer -> Field.in(tool.inputSchema(), pointer).isPath()
                                || Field.at(pointer).isSource()));
        Stream<CallTemplate> files = marked.getOrDefault(true, List.of()).stream()
                .limit(MOST_FIELDS)
                .flatMap(pointer -> {
                    List<String> types = types(Field.in(tool.inputSchema(), pointer), tool, serversWords);
                    return Stream.concat(
                                    types.stream().map(type -> TargetSpec.DIR + "/" + Samples.name(type)),
                                    Stream.of(Samples.name(types.get(0))))
                            .flatMap(path -> Drafts.with(draft, tool, pointer, TextNode.valueOf(path)).stream());
                });
        Stream<CallTemplate> texts = marked.getOrDefault(false, List.of()).stream()
                .limit(Samples.namedIn(draft.params()).isEmpty() ? 0 : MOST_FIELDS)
                .flatMap(pointer -> Drafts.with(draft, tool, pointer, TextNode.valueOf(Samples.WORD)).stream());
        return Stream.concat(texts, files);
    }

    /** With a sample for its first path, if that is of an office document. Making one takes a server far longer than opening ours. */
    static Optional<CallTemplate> onDocument(Tool tool, CallTemplate draft, String serversWords) {
        return Links.arguments(draft).keySet().stream()
                .filter(pointer -> Field.in(tool.inputSchema(), pointer).isPath()
                        && !draft.sources().containsKey(pointer))
                .findFirst()
                .flatMap(pointer -> types(Field.in(tool.inputSchema(), pointer), tool, serversWords).stream()
                        .limit(1)
                        .filter(Samples::isOffice)
                        .findFirst()
                        .flatMap(type -> Drafts.with(
                                draft, tool, pointer, TextNode.valueOf(TargetSpec.DIR + "/" + Samples.name(type)))));
    }

    /** Those that the field speaks of, then the tool, then the server, and at last plain text. */
    private static List<String> types(Field field, Tool tool, String serversWords) {
        return Stream.concat(
                        Stream.of(
                                        field.name() + " " + field.description(),
                                        tool.name() + " " + tool.description(),
                                        serversWords)
                                .map(text -> String.join(" ", Text.words(Text.clip(text, 20_000)))
                                        .replace("power point", "powerpoint"))
                                .flatMap(text -> Samples.EXTENSIONS.stream()
                                        .filter(type -> WORDS.containsKey(type)
                                                && WORDS.get(type).matcher(text).find())
                                        .sorted(Comparator.comparingLong(type -> -requireNonNull(WORDS.get(type))
                                                .matcher(text)
                                                .results()
                                                .count())))
                                .distinct()
                                .limit(MOST_TYPES - 1),
                        Stream.of("txt"))
                .toList();
    }
}
