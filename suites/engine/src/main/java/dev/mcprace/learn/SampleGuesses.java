package dev.mcprace.learn;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.artifact.Samples;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.catalog.Catalog;
import dev.mcprace.catalog.Tool;
import dev.mcprace.generate.Field;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.wire.Markers;
import dev.mcprace.world.TargetSpec;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Puts our sample files, and the text that they hold, into a call. */
final class SampleGuesses {
    private static final int MOST_TYPES = 3;
    private static final int MOST_FIELDS = 3;
    private static final Map<String, Pattern> WORDS = Map.ofEntries(
            words("md", "md|markdown"),
            words("json", "json"),
            words("csv", "csv"),
            words("pdf", "pdfs?"),
            words("png", "png|images?|pictures?|photos?|logo"),
            words("docx", "docx|word"),
            words("xlsx", "xlsx|excel|workbook|spreadsheet"),
            words("pptx", "pptx|powerpoint|presentation"),
            words("ipynb", "ipynb|jupyter|notebook"),
            words("zip", "zip|archive"),
            words(Samples.REPOSITORY, "git"),
            words(Samples.FOLDER, "dir|directory|directories|folder"));

    private final boolean allowed;
    /** The kinds of file that a good part of the server's tools speak of. */
    private final List<String> serversTypes;

    /** They are allowed only where there is a folder of ours to put them into. */
    SampleGuesses(boolean allowed, Catalog catalog) {
        this.allowed = allowed;
        List<String> spokenOf = catalog.tools().stream()
                .flatMap(tool -> typesIn(tool.name() + " " + tool.description()).stream())
                .toList();
        this.serversTypes = Stream.concat(
                        typesIn(catalog.serverName()).stream(),
                        Samples.TYPES.stream()
                                .filter(type -> 3 * Collections.frequency(spokenOf, type)
                                        > catalog.tools().size()))
                .toList();
    }

    private static Map.Entry<String, Pattern> words(String type, String alternatives) {
        return Map.entry(type, Pattern.compile("\\b(" + alternatives + ")\\b"));
    }

    /** With a sample for each path in turn. An optional one is filled in too. */
    Stream<CallTemplate> files(Lead lead) {
        return paths(lead).limit(MOST_FIELDS).flatMap(pointer -> {
            List<String> types = types(Field.in(lead.tool().inputSchema(), pointer), lead.tool());
            return Stream.concat(
                            types.stream().map(type -> TargetSpec.DIR + "/" + Samples.name(type)),
                            Stream.of(types.get(0), Samples.TEXT).distinct().map(Samples::name))
                    .flatMap(path -> with(lead, pointer, path));
        });
    }

    /** With a sample for its first path, if that is of the kind that the server is about, or one that is hard to make whole. */
    Stream<CallTemplate> document(Lead lead) {
        return paths(lead)
                .flatMap(pointer -> types(Field.in(lead.tool().inputSchema(), pointer), lead.tool()).stream()
                        .limit(1)
                        .filter(type -> Samples.isOffice(type)
                                || type.equals(Samples.REPOSITORY)
                                || (serversTypes.contains(type) && !type.equals(Samples.FOLDER)))
                        .flatMap(type -> with(lead, pointer, TargetSpec.DIR + "/" + Samples.name(type))))
                .limit(1);
    }

    /**
     * With the sample's own word for a text that may have to occur in it. At first the next text keeps that word, so that
     * one replacement leaves another something to replace.
     */
    Stream<CallTemplate> text(Lead lead) {
        CallTemplate draft = lead.draft();
        List<String> texts = Links.arguments(draft).entrySet().stream()
                .filter(argument -> !Samples.namedIn(draft.params()).isEmpty()
                        && Markers.PATTERN.matcher(argument.getValue().asText()).matches()
                        && !draft.sources().containsKey(argument.getKey()))
                .map(Map.Entry::getKey)
                .toList();
        Refusal refusal = lead.refusal();
        return texts.stream()
                .sorted(Comparator.comparing(
                        pointer -> refusal == null || !refusal.blamed().contains(pointer)))
                .limit(MOST_FIELDS)
                .flatMap(pointer -> Drafts.with(draft, lead.tool(), pointer, Json.tree(Samples.WORD)).stream()
                        .flatMap(guess -> Stream.concat(
                                texts.stream()
                                        .dropWhile(other -> !other.equals(pointer))
                                        .skip(1)
                                        .limit(1)
                                        .flatMap(next -> Drafts.with(
                                                guess,
                                                lead.tool(),
                                                next,
                                                Json.tree(
                                                        draft.params().at(next).asText() + "_" + Samples.WORD))
                                                .stream()),
                                Stream.of(guess))));
    }

    private static Stream<CallTemplate> with(Lead lead, String pointer, String path) {
        CallTemplate draft = lead.draft();
        ObjectNode params = draft.params().deepCopy();
        if (params.at(pointer).isMissingNode()) {
            params.withObjectProperty("arguments").put(Field.at(pointer).name(), path);
        }
        return Drafts.with(draft.withParams(params), lead.tool(), pointer, Json.tree(path)).stream();
    }

    /** Those that a refusal blames come first. */
    private Stream<String> paths(Lead lead) {
        CallTemplate draft = lead.draft();
        Refusal refusal = lead.refusal();
        Predicate<String> isPath =
                pointer -> Field.in(lead.tool().inputSchema(), pointer).isPath()
                        || Field.at(pointer).isSource();
        return Stream.concat(
                        Links.arguments(draft).entrySet().stream()
                                .filter(argument -> (!Markers.in(argument.getValue())
                                                        .isEmpty()
                                                || argument.getValue().asText().equals(TargetSpec.DIR))
                                        && (draft.accepted() || !draft.sources().containsKey(argument.getKey())))
                                .map(Map.Entry::getKey),
                        lead.tool()
                                .inputSchema()
                                .path("properties")
                                .propertyStream()
                                .map(field -> Json.child("/arguments", field.getKey()))
                                .filter(pointer -> draft.params().at(pointer).isMissingNode()
                                        && Field.at(pointer).name().matches("(?i)(.*(repo|dir).*)?path")))
                .filter(pointer -> allowed && isPath.test(pointer))
                .sorted(Comparator.comparing(
                        pointer -> refusal == null || !refusal.blamed().contains(pointer)));
    }

    /** Those that the field speaks of, then the tool, then the server, and at last plain text. */
    private List<String> types(Field field, Tool tool) {
        return Stream.concat(
                        Stream.of(
                                        typesIn(field.name() + " " + field.description()),
                                        typesIn(tool.name() + " " + tool.description()),
                                        serversTypes)
                                .flatMap(List::stream)
                                .distinct()
                                .limit(MOST_TYPES - 1),
                        Stream.of(Samples.TEXT))
                .toList();
    }

    /** The most mentioned first, and a folder last. */
    private static List<String> typesIn(String prose) {
        String text = String.join(" ", Text.words(Text.clip(prose, 20_000))).replace("power point", "powerpoint");
        ToLongFunction<String> mentions = type -> WORDS.containsKey(type)
                ? WORDS.get(type).matcher(text).results().count()
                : 0;
        return Samples.TYPES.stream()
                .filter(type -> mentions.applyAsLong(type) > 0)
                .sorted(Comparator.comparing((String type) -> type.equals(Samples.FOLDER))
                        .thenComparing(Comparator.comparingLong(mentions).reversed()))
                .toList();
    }
}
