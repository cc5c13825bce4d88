package dev.mcprace.openapi;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Filters and pages a list. A description names the parameters and says nothing of what they do, so their usual names decide. */
final class Listing {
    private static final String SIZE = "limit|perpage|pagesize|pagelimit|size|maxresults|count|top|first|take";
    private static final String OFFSET =
            "offset|pageoffset|skip|start|startat|startindex|cursor|pagetoken|pagecursor|nexttoken|nextcursor|startcursor|continuationtoken";
    private static final String PAGE = "page|pagenumber|pagenum|pageno";
    private static final String AFTER_ID = "after|startingafter|afterid|sinceid";
    private static final String TEXT = "q|query|search|searchterm|term|text|keywords?|filter";

    private final Map<String, List<String>> parameters = new HashMap<>();

    Listing(Map<String, List<String>> query) {
        query.forEach((name, values) -> {
            if (values.stream().anyMatch(value -> !value.isEmpty())) {
                parameters.put(Resource.letters(name), values);
            }
        });
    }

    private Optional<String> given(String names) {
        return parameters.entrySet().stream()
                .filter(parameter -> parameter.getKey().matches(names))
                .map(parameter -> parameter.getValue().get(0))
                .findFirst();
    }

    private Optional<Integer> number(String names) {
        return given(names).filter(value -> value.matches("\\d{1,9}")).map(Integer::valueOf);
    }

    JsonNode page(List<Records.Stored> all, Resource resource, Envelope envelope) {
        List<Records.Stored> found = all.stream()
                .filter(record -> parameters.entrySet().stream()
                        .allMatch(parameter ->
                                passes(record.fields(), resource, parameter.getKey(), parameter.getValue())))
                .toList();
        int size = number(SIZE).filter(most -> most > 0).orElse(Math.max(1, found.size()));
        long start = number(OFFSET)
                .map(Long::valueOf)
                .or(() -> number(PAGE).map(page -> Math.max(0L, page - 1) * size))
                .or(() -> given(AFTER_ID)
                        .map(id ->
                                found.stream().map(Records.Stored::id).toList().indexOf(id) + 1L))
                .orElse(0L);
        ArrayNode page = Shape.JSON
                .createArrayNode()
                .addAll(found.stream()
                        .skip(start)
                        .limit(size)
                        .map(Records.Stored::shown)
                        .toList());
        JsonNode body = envelope.around(page);
        if (body instanceof ObjectNode outer) {
            describe(outer, envelope.whole(), found.size(), start + page.size(), size);
        }
        return body;
    }

    /** Fills in the fields around the list, or around it in an object of their own. */
    private void describe(ObjectNode outer, Shape shape, int total, long end, int size) {
        shape.properties().forEach((field, own) -> {
            String name = Resource.letters(field);
            if (own.type().equals("object") && name.matches("meta|metadata|pagination|paging|pageinfo")) {
                describe(outer.putObject(field), own, total, end, size);
            } else if (own.type().equals("boolean") && name.matches("(has)?(more|next)(page)?")) {
                outer.put(field, end < total);
            } else if (own.isNumber() && name.matches("total(count|items|results|elements)?|count")) {
                outer.put(field, total);
            } else if (name.matches("next(page)?(cursor|token|offset)?|cursor")) {
                long next = name.equals("nextpage") ? end / size + 1 : end;
                outer.set(
                        field,
                        Shape.JSON.valueToTree(
                                end >= total ? null : own.isNumber() ? (Object) next : Long.toString(next)));
            }
        });
    }

    /** A parameter that names no field and no search, such as an order, leaves every record in. */
    private static boolean passes(ObjectNode record, Resource resource, String name, List<String> values) {
        String bare = name.replaceFirst("^filter(?=.)", "").replaceFirst("(?<=.)(contains|like|eq)$", "");
        Optional<String> field = Stream.concat(
                        record.propertyStream().map(Map.Entry::getKey), resource.shape().properties().keySet().stream())
                .filter(own -> List.of(name, bare, bare + "s").contains(Resource.letters(own)))
                .findFirst();
        if ((name.matches(String.join("|", SIZE, OFFSET, PAGE, AFTER_ID))
                        && values.get(0).matches("\\d+"))
                || (field.isEmpty() && !name.matches(TEXT))) {
            return true;
        }
        if (field.isEmpty() || name.matches(".*(contains|like)")) {
            String text = field.map(record::path).orElse(record).toString().toLowerCase(Locale.ROOT);
            // A word such as is:open qualifies a search, and is no text of a record.
            return Stream.of(values.get(0).toLowerCase(Locale.ROOT).split("[\\s\"]+"))
                    .allMatch(word -> word.contains(":") || text.contains(word));
        }
        JsonNode own = record.path(field.get());
        List<String> has = (own.isContainerNode() ? own.valueStream() : Stream.of(own))
                .map(JsonNode::asText)
                .toList();
        return values.stream()
                .flatMap(value -> Stream.concat(Stream.of(value), Stream.of(value.split(","))))
                .anyMatch(value -> value.equals("all") || has.contains(value));
    }
}
