package dev.mcprace.learn;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.catalog.Policy;
import dev.mcprace.catalog.Tool;
import dev.mcprace.compare.Normalizer;
import dev.mcprace.generate.Arguments;
import dev.mcprace.generate.Field;
import dev.mcprace.generate.Style;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Hints;
import dev.mcprace.model.ReplyKind;
import dev.mcprace.scenario.Call;
import dev.mcprace.wire.Markers;
import dev.mcprace.world.TargetSpec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The calls that have been tried for each tool, and those that were accepted. */
final class Trials {
    static final long SLOW_MILLIS = 300;
    /** A slow call is still worth repeating, or building on, if nothing else would do. */
    static final long LONGEST_NEEDED_MILLIS = 3000;

    static final int MANY_TOOLS = 16;

    private static final Pattern LAST_NUMBER = Pattern.compile("\\d{1,15}(?=\\D*$)");

    /** Those that are worth building on. */
    final List<CallTemplate> templates = new ArrayList<>();

    private final Map<String, List<CallTemplate>> drafts = new HashMap<>();
    private final Map<String, CallTemplate> complaining = new LinkedHashMap<>();
    private final Map<String, List<CallTemplate>> prerequisites = new HashMap<>();
    private final List<Tool> tools;
    private final SoloCalls soloCalls;
    private final Policy policy;
    private final boolean scratchFolder;
    private final Random random;

    Trials(List<Tool> tools, SoloCalls soloCalls, Policy policy, boolean scratchFolder, Random random) {
        this.tools = tools;
        this.soloCalls = soloCalls;
        this.policy = policy;
        this.scratchFolder = scratchFolder;
        this.random = random;
    }

    List<CallTemplate> accepted(Tool tool) {
        return templates.stream()
                .filter(template -> template.calls(tool) && template.accepted())
                .toList();
    }

    /** With many tools, breadth needs the time that further calls of one would take. */
    boolean many() {
        return drafts.size() > MANY_TOOLS;
    }

    boolean refused(Tool tool) {
        return templates.stream().noneMatch(template -> template.calls(tool) && template.accepted());
    }

    /** Those whose replies only read like refusals, one for each form. What they do has the last word. */
    List<CallTemplate> complaining(Tool tool) {
        return complaining.values().stream()
                .filter(template -> template.calls(tool))
                .toList();
    }

    /** The most promising first. */
    List<CallTemplate> drafts(Tool tool) {
        return drafts.computeIfAbsent(tool.label(), label -> new ArrayList<>());
    }

    Optional<CallTemplate> plainest(Tool tool) {
        return Stream.concat(accepted(tool).stream(), drafts(tool).stream()).findFirst();
    }

    Optional<ObjectNode> draw(JsonNode schema, Style style) {
        return Arguments.draw(schema, style, scratchFolder, random.nextLong());
    }

    /** The same call with these optional fields as well. */
    Optional<CallTemplate> withFields(Tool tool, CallTemplate base, List<String> fields) {
        return draw(tool.requiring(fields).inputSchema(), Style.BARE).flatMap(drawn -> {
            ObjectNode params = base.params().deepCopy();
            params.withObjectProperty("arguments").setAll(drawn.retain(fields));
            return Drafts.of(base, tool, params, base.sources());
        });
    }

    void comesAfter(Tool tool, List<CallTemplate> calls) {
        prerequisites.put(tool.label(), calls);
    }

    void attempt(Tool tool, Style style) {
        draw(tool.inputSchema(), style)
                .map(arguments -> CallTemplate.draft(
                                "tools/call",
                                Json.object("name", tool.name(), "arguments", withUsersValues(tool, arguments, style)),
                                Map.of(),
                                policy.writes(tool))
                        .after(prerequisites.getOrDefault(tool.label(), List.of())))
                .filter(draft ->
                        drafts(tool).stream().noneMatch(other -> form(other).equals(form(draft))))
                .ifPresent(draft -> {
                    drafts(tool).add(draft);
                    keepIfAccepted(draft);
                });
    }

    /** With these optional fields as well. Later guesses build on this one. */
    void attemptWith(Tool tool, List<String> fields) {
        int known = drafts(tool).size();
        attempt(tool.requiring(fields), Style.BARE);
        Collections.rotate(drafts(tool), drafts(tool).size() - known);
    }

    /** The user's pools replace what was drawn, and supply the optional fields that they name. */
    private JsonNode withUsersValues(Tool tool, ObjectNode arguments, Style style) {
        Map<String, List<JsonNode>> pools = soloCalls.hints().values();
        if (pools.isEmpty()) {
            return arguments;
        }
        Function<String, Optional<JsonNode>> choice =
                field -> Optional.ofNullable(pools.getOrDefault(tool.name() + "." + field, pools.get(field)))
                        .filter(pool -> !pool.isEmpty())
                        .map(pool -> pool.get(style == Style.BARE ? 0 : random.nextInt(pool.size())));
        ObjectNode chosen = (ObjectNode) Json.mapLeaves(
                arguments,
                (pointer, drawn) -> choice.apply(Field.at(pointer).name())
                        .filter(JsonNode::isValueNode)
                        .orElse(drawn));
        tool.inputSchema()
                .path("properties")
                .fieldNames()
                .forEachRemaining(field -> choice.apply(field)
                        .filter(value -> value.isContainerNode() || !chosen.has(field))
                        .ifPresent(value -> chosen.set(field, value)));
        return Arguments.valid(tool.inputSchema(), chosen) ? chosen : arguments;
    }

    static String form(CallTemplate template) {
        return Markers.blanked(Json.write(template.params()));
    }

    Optional<CallTemplate> keepIfAccepted(CallTemplate draft) {
        return keepIf(draft, attempt -> true);
    }

    /** Only if the tool answers it in a way that is new, which says that it got further, whatever the language. */
    Optional<CallTemplate> keepIfNew(CallTemplate draft, Set<ReplyKind> known) {
        return keepIf(
                draft,
                attempt -> attempt.kind(soloCalls.hints(), true)
                        .filter(kind -> known.stream().noneMatch(old -> old.covers(kind)) && known.add(kind))
                        .isPresent());
    }

    Set<ReplyKind> kindsOf(List<CallTemplate> drafts) {
        return drafts.stream()
                .flatMap(draft -> soloCalls.perform(draft).stream())
                .flatMap(attempt -> attempt.kind(soloCalls.hints(), true).stream())
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** A first call often pays for loading code, so it is made again. That also shows what is new at each call. */
    private Optional<CallTemplate> keepIf(CallTemplate drawn, Predicate<Attempt> wanted) {
        Optional<Attempt> asDrawn = soloCalls.perform(drawn);
        Optional<Attempt> attempt = asDrawn.filter(Attempt::promising)
                .flatMap(Attempt::withAddedExtensions)
                .flatMap(soloCalls::perform)
                .filter(Attempt::promising)
                .or(() -> asDrawn);
        CallTemplate draft =
                attempt.map(made -> drawn.withParams(made.template().params())).orElse(drawn);
        attempt.filter(Attempt::complains)
                .ifPresent(first ->
                        complaining.putIfAbsent(draft.key() + first.kind(soloCalls.hints(), true), first.template()));
        Optional<CallTemplate> kept = attempt.filter(Attempt::promising)
                .filter(wanted)
                .map(Attempt::template)
                .map(first -> first.millis()
                                        > (templates.stream()
                                                        .anyMatch(known ->
                                                                known.key().equals(first.key()))
                                                ? SLOW_MILLIS
                                                : LONGEST_NEEDED_MILLIS)
                                || (many() && first.offers().isEmpty())
                        ? first
                        : soloCalls
                                .perform(draft)
                                .filter(Attempt::promising)
                                .map(second -> steadier(first, second.template()))
                                .orElseGet(() -> repeatable(first)));
        kept.ifPresent(templates::add);
        return kept;
    }

    /** With the slot that keeps it from working twice, if it has one. */
    private CallTemplate repeatable(CallTemplate once) {
        // On real state, the next number may be somebody's record.
        if (policy.realState() || !once.solo().writes() || once.slot() != null || once.is(CallTemplate.Trait.GIVEN)) {
            return once;
        }
        return tools.stream()
                .filter(once::calls)
                .findFirst()
                .flatMap(tool -> new Slots(soloCalls, tool, once).find())
                .map(once::withSlot)
                .map(moving -> soloCalls
                        .perform(moving)
                        .filter(Attempt::promising)
                        .map(second -> steadier(moving, second.template()))
                        .orElse(moving))
                .orElse(once);
    }

    static CallTemplate steadier(CallTemplate first, CallTemplate second) {
        Set<String> keys = new HashSet<>(first.keys());
        first.offers().forEach((selector, value) -> {
            if (first.solo().writes()
                    && !value.asText().contains(" ")
                    && second.offers().containsKey(selector)
                    && !value.equals(second.offers().get(selector))) {
                keys.add(selector);
            }
        });
        boolean counts = keys.stream().anyMatch(selector -> number(first, selector) < number(second, selector));
        return (counts ? first.with(CallTemplate.Trait.COUNTS) : first)
                .withKeys(keys)
                .with(new Call.Solo(
                        Math.min(first.millis(), second.millis()),
                        first.solo().reflects() && second.solo().reflects(),
                        first.solo().writes()));
    }

    /** The last in a value of its reply, as in {@code note-3}; not a number if there is none. */
    private static double number(CallTemplate call, String selector) {
        String value =
                call.offers().getOrDefault(selector, MissingNode.getInstance()).asText();
        Matcher digits = LAST_NUMBER.matcher(
                Markers.in(value).isEmpty() ? new Normalizer(TargetSpec.DIR, Hints.NONE).text(value) : "");
        return digits.find() ? Double.parseDouble(digits.group()) : Double.NaN;
    }

    /** Other calls may by now have made what a refused one lacked. */
    void retry(Tool tool) {
        if (refused(tool)) {
            // A made-up id would only be lucky.
            firstAccepted(drafts(tool).stream()
                    .filter(draft -> Links.arguments(draft).entrySet().stream()
                            .noneMatch(argument -> argument.getValue().isNumber()
                                    && Field.at(argument.getKey()).isKey()
                                    && !Field.at(argument.getKey()).isPosition()))
                    .limit(2));
        }
    }

    void firstAccepted(Stream<CallTemplate> guesses) {
        for (CallTemplate guess : guesses.toList()) {
            if (keepIfAccepted(guess).isPresent()) {
                return;
            }
        }
    }
}
