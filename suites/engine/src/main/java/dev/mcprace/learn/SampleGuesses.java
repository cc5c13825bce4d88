package dev.mcprace.learn;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.artifact.Samples;
import dev.mcprace.base.Json;
import dev.mcprace.base.Text;
import dev.mcprace.catalog.Catalog;
import dev.mcprace.catalog.Tool;
import dev.mcprace.generate.Arguments;
import dev.mcprace.generate.Field;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.wire.Markers;
import dev.mcprace.world.TargetSpec;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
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
            words("tar", "tar|tarball"),
            words(Samples.REPOSITORY, "git"),
            words(Samples.FOLDER, "dir|directory|directories|folder"));

    private static final Pattern MADE_UP_FILE = Pattern.compile(Pattern.quote(TargetSpec.DIR + "/") + Markers.PATTERN);

    /** Each call gets another in its place. */
    private static final String OWN_MARKER = "zqffffff";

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
                            types.stream().map(SampleGuesses::inFolder),
                            Stream.of(types.get(0), Samples.TEXT).distinct().map(Samples::name))
                    .flatMap(path -> with(lead, pointer, path));
        });
    }

    /** With a sample for its first source, if the field or the server is about that kind of file, or it is hard to make whole. */
    Stream<CallTemplate> document(Lead lead) {
        return paths(lead)
                .filter(pointer -> !Field.at(pointer).isOutput())
                .flatMap(pointer -> {
                    Field field = Field.in(lead.tool().inputSchema(), pointer);
                    return types(field, lead.tool()).stream()
                            .filter(type -> !type.equals(Samples.FOLDER))
                            .filter(type -> Samples.isOffice(type)
                                    || type.equals(Samples.REPOSITORY)
                                    || serversTypes.contains(type)
                                    || typesIn(field.name()).contains(type))
                            .limit(1)
                            .flatMap(type -> with(lead, pointer, inFolder(type))
                                    .map(guess -> withEnding(guess, lead.tool(), type)));
                })
                .limit(1);
    }

    /** With the likeliest sample for a source that the refusal blames. */
    Stream<CallTemplate> blamedFile(Lead lead) {
        Refusal refusal = lead.refusal();
        return paths(lead)
                .filter(pointer -> refusal != null
                        && refusal.blamed().contains(pointer)
                        && !Field.at(pointer).isOutput())
                .limit(1)
                .flatMap(pointer -> with(
                        lead,
                        pointer,
                        inFolder(types(Field.in(lead.tool().inputSchema(), pointer), lead.tool())
                                .get(0))));
    }

    /** A made-up address leads nowhere, and one in our own folder leads to a sample. */
    Stream<CallTemplate> atAddress(Tool tool, Refusal refusal) {
        return refusal.blamed().stream()
                .filter(pointer -> allowed && Field.at(pointer).isAddress())
                .limit(1)
                .flatMap(pointer -> Stream.of("", "file://")
                        .map(scheme -> scheme
                                + inFolder(types(Field.in(tool.inputSchema(), pointer), tool)
                                        .get(0)))
                        .flatMap(address -> Drafts.with(refusal.draft(), tool, pointer, Json.tree(address)).stream()));
    }

    /** In place of a file that was turned down, one of another kind that the refusal names. */
    Stream<CallTemplate> ofNamedType(Lead lead) {
        return Stream.ofNullable(lead.refusal())
                .flatMap(refusal -> typesIn(refusal.plain()).stream())
                .filter(type -> !type.equals(Samples.FOLDER)
                        && !type.equals(Samples.REPOSITORY)
                        && !Samples.namedIn(lead.draft().params()).contains(Samples.name(type)))
                .limit(1)
                .flatMap(type -> input(lead).flatMap(pointer -> with(lead, pointer, inFolder(type))));
    }

    /** A made-up pattern picks no file. So a read that takes one looks for the sample's word in all files of a sample folder. */
    Stream<CallTemplate> search(Lead lead) {
        return Links.arguments(lead.draft()).keySet().stream()
                .filter(pointer -> !lead.draft().solo().writes()
                        && Field.in(lead.tool().inputSchema(), pointer).isGlob())
                .limit(1)
                .flatMap(glob -> input(lead)
                        .flatMap(pointer -> with(lead, pointer, inFolder(Samples.FOLDER)))
                        .flatMap(draft -> Drafts.with(draft, lead.tool(), glob, Json.tree("*")).stream()))
                .flatMap(draft ->
                        Stream.concat(Stream.of(draft), withWord(lead, draft).limit(2)));
    }

    /** The first path that it may read from. */
    private Stream<String> input(Lead lead) {
        return Links.arguments(lead.draft()).keySet().stream()
                .filter(pointer ->
                        allowed && isPath(lead, pointer) && !Field.at(pointer).isOutput())
                .limit(1);
    }

    /**
     * A call that names a sample folder or repository, with a file in there for a field that takes files: a new one of the
     * call's own, or else the one that the sample has.
     */
    Stream<CallTemplate> filesInside(Tool tool, CallTemplate draft) {
        return Stream.of(Samples.REPOSITORY, Samples.FOLDER)
                .map(SampleGuesses::inFolder)
                .filter(folder -> allowed && Json.anyText(draft.params(), folder::equals))
                .flatMap(folder -> tool.inputSchema()
                        .path("properties")
                        .propertyStream()
                        .map(Map.Entry::getKey)
                        .filter(field -> new Field(field, "").takesFiles()
                                && !Json.anyText(
                                        draft.params().path("arguments").path(field), folder::equals))
                        .flatMap(field -> Stream.of(Samples.ownFile(OWN_MARKER), Samples.name(Samples.TEXT))
                                .map(file -> Json.tree(folder + "/" + file))
                                .flatMap(file -> Stream.of(file, Json.array(file)))
                                .flatMap(value -> Drafts.withField(draft, tool, field, value).stream())))
                .limit(MOST_FIELDS);
    }

    private static String inFolder(String type) {
        return TargetSpec.DIR + "/" + Samples.name(type);
    }

    /** A document that is copied or renamed stays of its kind. */
    private CallTemplate withEnding(CallTemplate guess, Tool tool, String type) {
        JsonNode params = Json.mapLeaves(
                guess.params(),
                (pointer, value) -> serversTypes.contains(type)
                                && !type.equals(Samples.REPOSITORY)
                                && MADE_UP_FILE.matcher(value.asText()).matches()
                                && !typesIn(Field.at(pointer).name()).contains(Samples.FOLDER)
                        ? Json.tree(value.asText() + "." + type)
                        : value);
        return Drafts.of(guess, tool, params, guess.sources()).orElse(guess);
    }

    /**
     * With the sample's own word for a text that may have to occur in it. At first the next text keeps that word, so that
     * one replacement leaves another something to replace.
     */
    Stream<CallTemplate> text(Lead lead) {
        Refusal refusal = lead.refusal();
        if (!Samples.namedIn(lead.draft().params()).isEmpty()) {
            return Stream.concat(
                    withWord(lead, lead.draft()), refusal == null ? Stream.empty() : withOptionalWord(lead));
        }
        // It found its file, and not the text in it.
        return refusal == null || refusal.blamed().stream().allMatch(pointer -> isPath(lead, pointer))
                ? Stream.empty()
                : input(lead)
                        .flatMap(pointer -> with(lead, pointer, inFolder(serversType(lead, pointer))))
                        .flatMap(draft -> withWord(lead, draft).limit(2));
    }

    /** The kind of file that both this field and the server are about, or else plain text. */
    private String serversType(Lead lead, String pointer) {
        return types(Field.in(lead.tool().inputSchema(), pointer), lead.tool()).stream()
                .filter(type -> serversTypes.contains(type) && !type.equals(Samples.FOLDER))
                .findFirst()
                .orElse(Samples.TEXT);
    }

    /** What it looks for may be one of several optional fields. */
    private static Stream<CallTemplate> withOptionalWord(Lead lead) {
        return OptionalFields.absent(lead.tool(), lead.draft())
                .filter(field -> !isPath(lead, Json.child("/arguments", field))
                        && !new Field(field, "").isDestination()
                        && Arguments.types(lead.tool().inputSchema(), Json.child("", field))
                                .contains("string"))
                .flatMap(field -> Drafts.withField(lead.draft(), lead.tool(), field, Json.tree(Samples.WORD)).stream())
                .limit(2);
    }

    private static Stream<CallTemplate> withWord(Lead lead, CallTemplate draft) {
        List<String> texts = Links.arguments(draft).entrySet().stream()
                .filter(argument ->
                        Markers.PATTERN.matcher(argument.getValue().asText()).matches()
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
                                Stream.concat(texts.stream().dropWhile(other -> !other.equals(pointer)), texts.stream())
                                        .filter(other -> !other.equals(pointer))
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
        return (draft.params().at(pointer).isMissingNode()
                        ? Drafts.withField(draft, lead.tool(), Field.at(pointer).name(), Json.tree(path))
                        : Drafts.with(draft, lead.tool(), pointer, Json.tree(path)))
                .stream();
    }

    private static boolean isPath(Lead lead, String pointer) {
        return Field.in(lead.tool().inputSchema(), pointer).isPath()
                || Field.at(pointer).isSource();
    }

    /** Sources come first, and among them those that a refusal blames. */
    private Stream<String> paths(Lead lead) {
        CallTemplate draft = lead.draft();
        Refusal refusal = lead.refusal();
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
                .filter(pointer -> allowed && isPath(lead, pointer))
                .sorted(Comparator.comparing(
                                (String pointer) -> Field.at(pointer).isOutput())
                        .thenComparing(
                                pointer -> refusal == null || !refusal.blamed().contains(pointer)));
    }

    /** Those that the field speaks of, then the tool, then the server, and at last plain text. */
    private List<String> types(Field field, Tool tool) {
        return Stream.concat(
                        Stream.of(
                                        typesIn(field.name() + " " + field.description()),
                                        // Many speak of a diff as git prints it, and have no repository.
                                        typesIn(tool.name() + " " + tool.description()).stream()
                                                .filter(type -> !type.equals(Samples.REPOSITORY)
                                                        || typesIn(tool.name()).contains(type))
                                                .toList(),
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
