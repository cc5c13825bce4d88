package dev.mcprace.workload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcprace.base.Json;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Revision;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.regex.Pattern;

/** Builds one scenario: turns recipes into calls with new markers, and puts the calls that they depend on ahead. */
public final class Planner {
    private static final Pattern UUID_TEXT = Pattern.compile("(?i)^[0-9a-f]{8}(?=(-[0-9a-f]{4}){3}-[0-9a-f]{12}$)");

    private record Planned(CallTemplate template, Call call) {}

    private final Random random;
    private final Revision revision;
    private final List<Planned> prefix = new ArrayList<>();
    private double sharing = 0.7;
    private int labels;
    private long turn;
    private long settleMillis;

    public Planner(long seed, Revision revision) {
        this.random = new Random(new SplittableRandom(seed).nextLong());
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

    /** Every tool is as likely as any other, however many recipes it has. */
    public CallTemplate pick(List<CallTemplate> templates) {
        String key = oneOf(templates.stream().map(CallTemplate::key).distinct().toList());
        return oneOf(templates.stream()
                .filter(template -> template.key().equals(key))
                .toList());
    }

    /** How likely a call is to act on a thing that is already planned, and not on a new one. */
    public void share(double probability) {
        sharing = probability;
    }

    /** Says that this is its arm's n-th scenario. */
    public Planner at(long n) {
        turn = n;
        return this;
    }

    /** A recipe of the tool whose turn it is. */
    public CallTemplate inTurn(List<CallTemplate> templates) {
        List<String> keys = templates.stream().map(CallTemplate::key).distinct().toList();
        String key = keys.get((int) (turn % keys.size()));
        List<CallTemplate> own = templates.stream()
                .filter(template -> template.key().equals(key))
                .toList();
        // Long chains of earlier calls are many, and mostly accidents of the survey.
        return oneOf(round(templates) < 2 || chance(0.6) ? shallowest(own) : own);
    }

    public static List<CallTemplate> shallowest(List<CallTemplate> templates) {
        int least = templates.stream().mapToInt(CallTemplate::depth).min().orElse(0);
        return templates.stream().filter(template -> template.depth() == least).toList();
    }

    /** How often each of these tools has had its turn. */
    public long round(List<CallTemplate> templates) {
        return turn / templates.stream().map(CallTemplate::key).distinct().count();
    }

    public List<Call> prefix() {
        return prefix.stream().map(Planned::call).toList();
    }

    public void settleAfterEach(long millis) {
        settleMillis = millis;
    }

    public String label() {
        return "c" + ++labels;
    }

    public Call plain(String method, ObjectNode params) {
        return Call.plain(label(), 0, method, params);
    }

    public Call call(List<CallTemplate> templates) {
        return call(pick(templates));
    }

    public Call call(CallTemplate template) {
        long salt = random.nextLong();
        Map<String, Call> providers = new HashMap<>();
        Map<String, Call.Reference> references = new LinkedHashMap<>();
        ObjectNode params = (ObjectNode) Json.mapLeaves(template.params(), (pointer, leaf) -> {
            CallTemplate.Source source = template.sources().get(pointer);
            if (source == null) {
                return leaf.isTextual() ? TextNode.valueOf(renewed(leaf.asText(), salt)) : leaf;
            }
            Call provider = providers.computeIfAbsent(source.template().key(), key -> provider(source));
            Call.Reference reference = source.inReply()
                    ? new Call.Reference(provider.label(), source.selector())
                    : provider.references().get(source.selector());
            if (reference != null) {
                references.put(pointer, reference);
            }
            JsonNode given = provider.params().at(source.inReply() ? "/none" : source.selector());
            return given.isValueNode() ? given : leaf;
        });
        return new Call(label(), 0, null, template.method(), params, references, template.solo()).on(0);
    }

    private static String renewed(String text, long salt) {
        return UUID_TEXT
                .matcher(Markers.salted(text, salt))
                .replaceAll(HexFormat.of().toHexDigits((int) salt ^ text.hashCode()));
    }

    private Call provider(CallTemplate.Source source) {
        List<Planned> suitable = prefix.stream()
                .filter(planned -> planned.template
                                .key()
                                .equals(source.template().key())
                        && (source.inReply()
                                ? planned.template.offers().containsKey(source.selector())
                                : planned.call.params().at(source.selector()).isValueNode()))
                .toList();
        return !suitable.isEmpty() && chance(sharing) ? oneOf(suitable).call : ahead(source.template());
    }

    /** Plans a call that runs alone before the scenario proper. */
    public Call ahead(CallTemplate template) {
        Call call = call(template);
        prefix.add(new Planned(template, call));
        return call;
    }

    /** The same for a call that has been planned elsewhere. */
    public void adopt(CallTemplate template, Call call) {
        prefix.add(new Planned(template, call));
    }

    public Scenario scenario(String workload, Step... steps) {
        return scenario(workload, List.of(steps));
    }

    public Scenario scenario(String workload, List<Step> steps) {
        List<Step> all = new ArrayList<>();
        for (Call call : prefix()) {
            all.addAll(List.of(Step.Send.of(call), new Step.Await()));
            if (settleMillis > 0) {
                all.add(new Step.Settle(settleMillis));
            }
        }
        all.addAll(steps);
        return new Scenario(workload, revision, Set.of(), all);
    }
}
