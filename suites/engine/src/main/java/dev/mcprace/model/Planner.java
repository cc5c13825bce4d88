package dev.mcprace.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcprace.base.Json;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.ReplyValues;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Revision;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns templates into the calls of one scenario, with new markers, and puts the calls that they need into its set-up. */
public final class Planner {
    private static final Pattern UUID_TEXT = Pattern.compile("^[0-9a-f]{8}(?=-[0-9a-f]{4}-4ace-9ace-[0-9a-f]{12}$)");

    private record Planned(CallTemplate template, Call call) {}

    private final long seed;
    private final Random random;
    private final Revision revision;
    private final List<Planned> setUp = new ArrayList<>();

    /** What the calls that are being planned act on, and so the calls that provide for them too. */
    private final List<Call> subjects = new ArrayList<>();

    private double sharing = 0.7;
    private boolean siblings;
    private int labels;
    private int place = -1;

    public Planner(long seed, Revision revision) {
        this.random = new Random(new SplittableRandom(seed).nextLong());
        this.seed = seed;
        this.revision = revision;
    }

    public Random random() {
        return random;
    }

    public boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    public int between(int least, int most) {
        return least + random.nextInt(most - least + 1);
    }

    public <T> T oneOf(List<T> options) {
        return options.get(random.nextInt(options.size()));
    }

    /** How likely a call is to act on a thing that is already planned, and not on a new one. */
    public Planner sharing(double probability) {
        sharing = probability;
        return this;
    }

    public List<Call> setUp() {
        return setUp.stream().map(Planned::call).toList();
    }

    public String label() {
        return "c" + ++labels;
    }

    public String marker() {
        return Markers.next(random);
    }

    public Call plain(String method, ObjectNode params) {
        return Call.plain(label(), 0, method, params);
    }

    public List<Call> calls(List<CallTemplate> templates) {
        return templates.stream().map(this::call).toList();
    }

    public Call call(CallTemplate template) {
        boolean before = siblings;
        siblings |= template.is(CallTemplate.Trait.SIBLING);
        Call call = plan(template);
        siblings = before;
        return call;
    }

    private Call plan(CallTemplate template) {
        template.sources().forEach((pointer, first) -> {
            while (CallTemplate.isPrerequisite(pointer)
                    && setUp.stream()
                                    .filter(planned -> form(planned.template).equals(form(first.template())))
                                    .count()
                            <= first.ordinal()) {
                ahead(first.template());
            }
        });
        long salt = random.nextLong();
        Map<String, Call> providers = new HashMap<>();
        int outerSubjects = subjects.size();
        links(template)
                .filter(link -> link.ordinal() == 0
                        && links(template).anyMatch(other -> buildsOn(other.template(), link.template())))
                .sorted(Comparator.comparing(
                        CallTemplate.Source::template,
                        Comparator.comparingInt(CallTemplate::depth).thenComparing(CallTemplate::key)))
                .forEachOrdered(link -> subjects.add(provider(link, providers)));
        Map<String, Call.Reference> references = new LinkedHashMap<>();
        ObjectNode params = (ObjectNode) Json.mapLeaves(inFreeSlot(template), (pointer, leaf) -> {
            CallTemplate.Source source = template.sources().get(pointer);
            if (source == null) {
                return renewed(leaf, salt);
            }
            Call provider = provider(source, providers);
            Call.Reference reference = source.inReply()
                    ? new Call.Reference(provider.label(), source.selector())
                    : provider.references().get(source.selector());
            if (reference != null) {
                references.put(pointer, reference);
            }
            JsonNode given = provider.params().at(source.inReply() ? "/none" : source.selector());
            // The value that stands in for a reply's is sent if the reply lacks it, so no two scenarios may share it.
            return given.isValueNode() ? ReplyValues.convert(given, leaf).orElse(given) : renewed(leaf, seed);
        });
        subjects.subList(outerSubjects, subjects.size()).clear();
        return new Call(label(), 0, null, template.method(), params, references, template.solo()).on(0);
    }

    private static Stream<CallTemplate.Source> links(CallTemplate template) {
        return template.sources().entrySet().stream()
                .filter(source -> !CallTemplate.isPrerequisite(source.getKey()))
                .map(Map.Entry::getValue);
    }

    private static boolean buildsOn(CallTemplate later, CallTemplate earlier) {
        return links(later)
                .anyMatch(link -> link.template().key().equals(earlier.key()) || buildsOn(link.template(), earlier));
    }

    /** The calls of one scenario take the places in turn. */
    private ObjectNode inFreeSlot(CallTemplate template) {
        Slot slot = template.slot();
        if (slot == null) {
            return template.params();
        }
        place = place < 0 ? random.nextInt(1 << 20) : place + 1;
        return slot.moved(template.params(), place % slot.count());
    }

    private static String form(CallTemplate template) {
        return Markers.blanked(template.params().toString());
    }

    /** Whether each call gets another value in place of this one. */
    public static boolean renews(JsonNode leaf) {
        return !renewed(leaf, 1).equals(renewed(leaf, 2));
    }

    private static JsonNode renewed(JsonNode leaf, long salt) {
        return leaf.isTextual() ? TextNode.valueOf(renewed(leaf.asText(), salt)) : leaf;
    }

    private static String renewed(String text, long salt) {
        String salted = Markers.salted(text, salt);
        return text.length() != 36
                ? salted
                : UUID_TEXT.matcher(salted).replaceAll(HexFormat.of().toHexDigits((int) salt ^ text.hashCode()));
    }

    private Call provider(CallTemplate.Source source, Map<String, Call> chosen) {
        return chosen.computeIfAbsent(
                source.template().key() + source.ordinal(), key -> choose(source, chosen.values()));
    }

    private Call choose(CallTemplate.Source source, Collection<Call> taken) {
        // The user's calls belong together: the cart that was filled is the one to check out.
        Optional<Planned> given = setUp.stream()
                .filter(planned ->
                        source.template().is(CallTemplate.Trait.GIVEN) && planned.template.equals(source.template()))
                .findFirst();
        if (given.isPresent() && source.ordinal() != 1) {
            return given.get().call;
        }
        if (siblings && source.template().linked()) {
            return ahead(source.template());
        }
        String key = source.template().key();

        List<Planned> suitable = setUp.stream()
                .filter(planned -> planned.template.key().equals(key)
                        && (source.inReply() || statuses(planned.template).equals(statuses(source.template())))
                        && !taken.contains(planned.call)
                        && (source.inReply()
                                ? planned.template.offers().containsKey(source.selector())
                                : planned.call.params().at(source.selector()).isValueNode()))
                .toList();
        // A call that names a file, and text that was read from a file, means the same file.
        return suitable.stream()
                .map(Planned::call)
                .filter(call -> source.ordinal() == 0 && subjects.contains(call))
                .findFirst()
                .orElseGet(
                        () -> !suitable.isEmpty() && chance(sharing) ? oneOf(suitable).call : ahead(source.template()));
    }

    /** The choices that a linked call and those before it have made, which stand for the state in which it leaves its record. */
    private static List<String> statuses(CallTemplate template) {
        return Stream.concat(
                        template.sources().values().stream()
                                .filter(source -> !source.inReply())
                                .flatMap(source -> statuses(source.template()).stream()),
                        Stream.of(template.variant()).filter(variant -> template.linked() && !variant.endsWith("[]")))
                .distinct()
                .toList();
    }

    /** Plans a call of the set-up. */
    public Call ahead(CallTemplate template) {
        Call call = call(template);
        adopt(template, call);
        return call;
    }

    /** The same for a call that has been planned elsewhere. */
    public void adopt(CallTemplate template, Call call) {
        setUp.add(new Planned(template, call));
    }

    public Scenario scenario(String workload, Step... overlap) {
        return scenario(workload, List.of(overlap));
    }

    public Scenario scenario(String workload, List<Step> overlap) {
        return Scenario.of(workload, revision).settingUp(Step.inTurn(setUp())).overlapping(overlap);
    }
}
