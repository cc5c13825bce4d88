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

    private record Planned(Recipe recipe, Call call) {}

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
    public Recipe pick(List<Recipe> recipes) {
        String key = oneOf(recipes.stream().map(Recipe::key).distinct().toList());
        return oneOf(recipes.stream().filter(recipe -> recipe.key().equals(key)).toList());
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
    public Recipe inTurn(List<Recipe> recipes) {
        List<String> keys = recipes.stream().map(Recipe::key).distinct().toList();
        String key = keys.get((int) (turn % keys.size()));
        List<Recipe> own =
                recipes.stream().filter(recipe -> recipe.key().equals(key)).toList();
        // Long chains of earlier calls are many, and mostly accidents of the survey.
        return oneOf(round(recipes) < 2 || chance(0.6) ? shallowest(own) : own);
    }

    public static List<Recipe> shallowest(List<Recipe> recipes) {
        int least = recipes.stream().mapToInt(Recipe::depth).min().orElse(0);
        return recipes.stream().filter(recipe -> recipe.depth() == least).toList();
    }

    /** How often each of these tools has had its turn. */
    public long round(List<Recipe> recipes) {
        return turn / recipes.stream().map(Recipe::key).distinct().count();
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

    public Call call(List<Recipe> recipes) {
        return call(pick(recipes));
    }

    public Call call(Recipe recipe) {
        long salt = random.nextLong();
        Map<String, Call> providers = new HashMap<>();
        Map<String, Call.Reference> references = new LinkedHashMap<>();
        ObjectNode params = (ObjectNode) Json.mapLeaves(recipe.params(), (pointer, leaf) -> {
            Recipe.Source source = recipe.sources().get(pointer);
            if (source == null) {
                return leaf.isTextual() ? TextNode.valueOf(renewed(leaf.asText(), salt)) : leaf;
            }
            Call provider = providers.computeIfAbsent(source.recipe().key(), key -> provider(source));
            Call.Reference reference = source.inReply()
                    ? new Call.Reference(provider.label(), source.selector())
                    : provider.references().get(source.selector());
            if (reference != null) {
                references.put(pointer, reference);
            }
            JsonNode given = provider.params().at(source.inReply() ? "/none" : source.selector());
            return given.isValueNode() ? given : leaf;
        });
        return new Call(label(), 0, null, recipe.method(), params, references, recipe.solo()).on(0);
    }

    private static String renewed(String text, long salt) {
        return UUID_TEXT
                .matcher(Markers.salted(text, salt))
                .replaceAll(HexFormat.of().toHexDigits((int) salt ^ text.hashCode()));
    }

    private Call provider(Recipe.Source source) {
        List<Planned> suitable = prefix.stream()
                .filter(planned -> planned.recipe.key().equals(source.recipe().key())
                        && (source.inReply()
                                ? planned.recipe.offers().containsKey(source.selector())
                                : planned.call.params().at(source.selector()).isValueNode()))
                .toList();
        return !suitable.isEmpty() && chance(sharing) ? oneOf(suitable).call : ahead(source.recipe());
    }

    /** Plans a call that runs alone before the scenario proper. */
    public Call ahead(Recipe recipe) {
        Call call = call(recipe);
        prefix.add(new Planned(recipe, call));
        return call;
    }

    /** The same for a call that has been planned elsewhere. */
    public void adopt(Recipe recipe, Call call) {
        prefix.add(new Planned(recipe, call));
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
