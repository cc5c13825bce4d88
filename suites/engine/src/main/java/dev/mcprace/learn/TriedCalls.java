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

/** The calls that have been tried for each tool, and those that were accepted. */
final class TriedCalls {
    static final long SLOW_MILLIS = 300;
    /** A slow call is still worth repeating, or building on, if nothing else would do. */
    static final long LONGEST_NEEDED_MILLIS = 3000;

    static final int MANY_TOOLS = 16;

    private static final int MOST_LUCKY_TRIES = 4;
    private static final Pattern LAST_NUMBER = Pattern.compile("\\d{1,15}(?=\\D*$)");

    /** Those that are worth building on. */
    final List<CallTemplate> templates = new ArrayList<>();

    private final Map<String, CallTemplate> firstDrafts = new HashMap<>();
    private final Set<String> made = new HashSet<>();
    private final Set<String> changingFiles = new HashSet<>();
    private final Map<String, CallTemplate> complaining = new LinkedHashMap<>();
    private final Map<String, List<CallTemplate>> prerequisites = new HashMap<>();
    private final List<Tool> tools;
    private final Map<String, Boolean> seemsToWrite = new HashMap<>();
    private final SoloCalls soloCalls;
    private final ShuffledLists shuffledLists;
    private final Policy policy;
    private final boolean scratchFolder;
    private final Random random;

    TriedCalls(List<Tool> tools, SoloCalls soloCalls, Policy policy, boolean scratchFolder, Random random) {
        this.tools = tools;
        this.soloCalls = soloCalls;
        this.shuffledLists = new ShuffledLists(soloCalls);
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
        return tools.size() > MANY_TOOLS;
    }

    /** A flag such as "all" could widen a call that has to stay within what we made. */
    boolean mayWiden(Tool tool) {
        return scratchFolder && policy.allowWrites() && soloCalls.onOwnState() && !soloCalls.confines(tool);
    }

    /** A word that the server offers may name what exists, which only a write on state of our own may touch. */
    boolean mayTakeOfferedWords(Tool tool, CallTemplate draft) {
        return !draft.solo().writes() || !(policy.realState() || soloCalls.confines(tool));
    }

    /** Whether it could still be called if its schema required these fields too. */
    boolean mayAdd(Tool tool, List<String> fields) {
        ObjectNode json = tool.json().deepCopy();
        fields.forEach(json.withObject("/inputSchema/properties")::withObjectProperty);
        return mayWiden(tool)
                && policy.objection(new Tool(json, tool.action()).requiring(fields))
                        .isEmpty();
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

    Optional<Tool> toolOf(CallTemplate template) {
        return tools.stream().filter(template::calls).findFirst();
    }

    boolean complains(CallTemplate template) {
        return complaining.containsValue(template);
    }

    /** As its schema alone gives it. */
    Optional<CallTemplate> firstDraft(Tool tool) {
        return Optional.ofNullable(firstDrafts.get(tool.label()));
    }

    Optional<CallTemplate> plainest(Tool tool) {
        return accepted(tool).stream().findFirst().or(() -> firstDraft(tool));
    }

    Optional<ObjectNode> draw(JsonNode schema, Style style) {
        return Arguments.draw(schema, style, scratchFolder, random.nextLong());
    }

    /**
     * The same call with these keys in an object that its schema leaves open. Their names are all that tells their types.
     */
    Optional<CallTemplate> withKeys(Tool tool, CallTemplate base, String pointer, List<String> keys) {
        ObjectNode params = base.params().deepCopy();
        ObjectNode schema = Json.object("required", keys);
        keys.stream()
                .filter(key -> new Field(key, "").isPosition())
                .forEach(key -> schema.withObjectProperty("properties").set(key, Json.object("type", "integer")));
        return params.at(pointer) instanceof ObjectNode object && mayAdd(tool, keys)
                ? draw(schema, Style.BARE).flatMap(drawn -> {
                    object.setAll(drawn);
                    object.remove(Arguments.MADE_UP_KEY + 0);
                    return Drafts.of(base, tool, params, base.sources());
                })
                : Optional.empty();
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

    /** Tries the plainest call of a tool. */
    void attempt(Tool tool) {
        draft(tool, Style.BARE).ifPresent(draft -> {
            firstDrafts.put(tool.label(), draft);
            keepIfAccepted(draft);
        });
    }

    Optional<CallTemplate> draft(Tool tool, Style style) {
        return draw(tool.inputSchema(), style)
                .map(arguments -> CallTemplate.draft(
                                "tools/call",
                                Json.object("name", tool.name(), "arguments", withUsersValues(tool, arguments, style)),
                                Map.of(),
                                policy.writes(tool))
                        .after(prerequisites.getOrDefault(tool.label(), List.of())));
    }

    /** Whether it differs from each call that has been made in more than its markers. */
    boolean isNew(CallTemplate guess) {
        return !made.contains(Linker.identity(guess));
    }

    /** By its label, whether a call of it that was kept has changed a file. */
    boolean changesFiles(String tool) {
        return changingFiles.contains(tool);
    }

    /** Whether it should write, and none of its calls has changed a file, though it is given a path or most writes do. */
    boolean changesNoFile(Tool tool) {
        if (changingFiles.isEmpty()
                || !policy.writes(tool)
                || changingFiles.contains(tool.label())
                || !(policy.declaresWrite(tool) || !Wording.namedLikeARead(tool))) {
            return false;
        }
        return accepted(tool).stream()
                        .anyMatch(template -> Json.anyText(template.params(), text -> text.startsWith(TargetSpec.DIR)))
                || 2L * changingFiles.size() >= workingWrites();
    }

    /** How many tools seem to write and have a call that works. The search asks this for each tool at each of its steps. */
    private long workingWrites() {
        Map<String, List<CallTemplate>> byName = templates.stream()
                .filter(CallTemplate::accepted)
                .collect(Collectors.groupingBy(
                        template -> template.params().path("name").asText()));
        return tools.stream()
                .filter(tool -> seemsToWrite.computeIfAbsent(
                                tool.label(), label -> policy.writes(tool) && Wording.seemsToWrite(tool))
                        && byName.getOrDefault(tool.name(), List.of()).stream()
                                .anyMatch(template -> template.calls(tool)))
                .count();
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

    private Optional<CallTemplate> keepIf(CallTemplate guess, Predicate<Attempt> wanted) {
        return perform(guess).filter(Attempt::promising).filter(wanted).map(attempt -> keep(guess, attempt));
    }

    Optional<Attempt> perform(CallTemplate guess) {
        if (!guess.is(CallTemplate.Trait.GIVEN) && Drafts.copiesIntoItself(guess)) {
            return Optional.empty();
        }
        Optional<Attempt> asDrawn = withoutLuck(guess);
        asDrawn.ifPresent(attempt -> made.add(Linker.identity(guess)));
        // It is no other call than one that is known.
        if (asDrawn.filter(attempt -> attempt.promising() && attempt.lostALink())
                        .isPresent()
                && toolOf(guess).filter(this::refused).isEmpty()) {
            return Optional.empty();
        }
        asDrawn.filter(Attempt::complains)
                .ifPresent(first ->
                        complaining.putIfAbsent(guess.key() + first.kind(soloCalls.hints(), true), first.template()));
        return asDrawn.filter(Attempt::promising)
                .flatMap(Attempt::withAddedExtensions)
                .flatMap(soloCalls::perform)
                .filter(Attempt::promising)
                .or(() -> asDrawn);
    }

    /** A call that may have worked by chance is made again, with other markers. */
    private Optional<Attempt> withoutLuck(CallTemplate guess) {
        Optional<Attempt> attempt = soloCalls.perform(guess);
        for (int i = 0;
                i < MOST_LUCKY_TRIES
                        && attempt.filter(Attempt::promising)
                                .filter(Attempt::mayBeLucky)
                                .isPresent();
                i++) {
            attempt = soloCalls.perform(guess);
        }
        return attempt;
    }

    CallTemplate keep(CallTemplate guess, Attempt attempt) {
        return shuffledLists
                .pinned(guess)
                .or(() -> withoutErasers(guess))
                .flatMap(this::keepIfAccepted)
                .or(() -> withPlainProviders(guess)
                        .flatMap(draft -> keepIf(draft, other -> other.changedFiles() == attempt.changedFiles())))
                .orElseGet(() -> {
                    Optional<CallTemplate> plain = withOwnValues(guess)
                            .flatMap(draft -> keepIf(draft, other -> other.changedFiles() == attempt.changedFiles()));
                    CallTemplate linked = keepAsItIs(guess, attempt);
                    return plain.orElse(linked);
                });
    }

    /**
     * The call that made an id may have taken its name from a third call by accident. Each use of the id would then make
     * that call too, and so records that nothing needs. The same call with no links is tried in its place.
     */
    private Optional<CallTemplate> withPlainProviders(CallTemplate guess) {
        Map<String, CallTemplate.Source> sources = new LinkedHashMap<>(guess.sources());
        sources.replaceAll((pointer, source) -> templates.stream()
                .filter(plain -> source.inReply()
                        && source.template().linked()
                        && plain.accepted()
                        && plain.depth() == 0
                        && plain.keys().contains(source.selector())
                        && form(plain).equals(form(source.template())))
                .findFirst()
                .map(plain -> new CallTemplate.Source(plain, true, source.selector(), source.ordinal()))
                .orElse(source));
        return Optional.of(guess.withSources(sources))
                .filter(plainer -> !sources.equals(guess.sources())
                        && toolOf(guess).filter(this::refused).isPresent());
    }

    /** A fixed word that an eraser was given, such as a column's name, needs no call of it, which might erase this call's record. */
    private Optional<CallTemplate> withoutErasers(CallTemplate guess) {
        Map<String, CallTemplate.Source> words = new LinkedHashMap<>(guess.sources());
        words.entrySet()
                .removeIf(link -> CallTemplate.isPrerequisite(link.getKey()) || !isWordOfAnEraser(link.getValue()));
        Map<String, CallTemplate.Source> rest = new LinkedHashMap<>(guess.sources());
        rest.keySet().removeAll(words.keySet());
        JsonNode params = Json.mapLeaves(
                guess.params(),
                (pointer, own) -> Optional.ofNullable(words.get(pointer))
                        .map(word -> word.template().params().at(word.selector()))
                        .orElse(own));
        return toolOf(guess).filter(tool -> !words.isEmpty()).flatMap(tool -> Drafts.of(guess, tool, params, rest));
    }

    private static boolean isWordOfAnEraser(CallTemplate.Source source) {
        CallTemplate provider = source.template();
        return !source.inReply()
                && Tool.erases(provider.tool())
                && !provider.sources().containsKey(source.selector())
                && Markers.in(provider.params().at(source.selector())).isEmpty();
    }

    /**
     * The first call of a tool that works may have needed another call, and not the word that it took from that one's reply.
     * All of its records would then have one name, so the call without that word goes first.
     */
    private Optional<CallTemplate> withOwnValues(CallTemplate guess) {
        Map<String, CallTemplate.Source> needed = new LinkedHashMap<>(guess.sources());
        needed.entrySet()
                .removeIf(link -> link.getValue().inReply()
                        && mayBeIncidental(link.getKey(), link.getValue())
                        && !Markers.in(guess.params().at(link.getKey())).isEmpty());
        List<CallTemplate> first = guess.sources().entrySet().stream()
                .filter(link -> CallTemplate.isPrerequisite(link.getKey()) || !needed.containsKey(link.getKey()))
                .filter(link -> CallTemplate.isPrerequisite(link.getKey())
                        || link.getValue().template().solo().writes())
                .map(link -> link.getValue().template())
                .distinct()
                .toList();
        return Optional.of(guess.withSources(needed).after(first))
                .filter(plain -> needed.size() < guess.sources().size()
                        && guess.solo().writes()
                        && toolOf(guess).filter(this::refused).isPresent());
    }

    /** A word of a write's reply that is no id, or any value in a field that asks for none. */
    private static boolean mayBeIncidental(String pointer, CallTemplate.Source source) {
        CallTemplate provider = source.template();
        return (provider.solo().writes() && !provider.keys().contains(source.selector()))
                || !Field.at(pointer).isKey();
    }

    /**
     * A first call often pays for loading code, so it is made again. That also shows what is new at each call. The first
     * call of a tool that changes a file goes ahead of those that only seemed to work.
     */
    private CallTemplate keepAsItIs(CallTemplate guess, Attempt attempt) {
        CallTemplate first = attempt.template();
        boolean known = templates.stream().anyMatch(other -> other.key().equals(first.key()));
        CallTemplate kept = first.millis() > (known ? SLOW_MILLIS : LONGEST_NEEDED_MILLIS)
                        || (many() && first.offers().isEmpty())
                ? first
                : soloCalls
                        .perform(guess.withParams(first.params()))
                        .filter(Attempt::promising)
                        .map(second -> steadier(first, second.template()))
                        .orElseGet(() -> repeatable(first));
        boolean firstEffect = attempt.changedFiles() && changingFiles.add(first.tool());
        templates.add(
                firstEffect
                        ? (int) templates.stream()
                                .takeWhile(other -> !other.key().equals(first.key()))
                                .count()
                        : templates.size(),
                kept);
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
        boolean counts = first.offers().keySet().stream()
                .filter(selector -> first.solo().writes()
                        ? keys.contains(selector)
                        : Field.at(selector).isKey())
                .anyMatch(selector -> number(first, selector) < number(second, selector));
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
}
