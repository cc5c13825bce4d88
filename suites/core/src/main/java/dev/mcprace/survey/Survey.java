package dev.mcprace.survey;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Deadline;
import dev.mcprace.base.Json;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import dev.mcprace.catalog.Policy;
import dev.mcprace.catalog.Profiles;
import dev.mcprace.catalog.Tool;
import dev.mcprace.generate.Arguments;
import dev.mcprace.generate.Field;
import dev.mcprace.generate.Style;
import dev.mcprace.history.Transport;
import dev.mcprace.run.Run;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.MirroredHeaders;
import dev.mcprace.workload.Lane;
import dev.mcprace.workload.Recipe;
import dev.mcprace.workload.Repertoire;
import dev.mcprace.workload.StateFacts;
import dev.mcprace.workload.StateRaces;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Calls everything that the policy allows, one call at a time, until it has found arguments that the server accepts. */
public final class Survey {
    /** The workload name of scenarios that only find out how large a call may be. */
    public static final String SIZING = "sizing";

    private static final long SLOW_MILLIS = 300;
    private static final long WINDOW_MILLIS = 60;
    private static final long LONG_MILLIS = 700;
    private static final List<Style> USUAL = List.of(Style.TEXTS, Style.VARIED, Style.VARIED);
    private static final List<Style> FALLBACKS = List.of(
            Style.ALL_PATHS,
            Style.SUGGESTED,
            Style.SUGGESTED,
            Style.SUGGESTED,
            Style.FOLDER,
            Style.RELATIVE,
            Style.VARIED,
            Style.VARIED);

    private final Lane lane;
    private final Policy policy;
    private final boolean scratchFolder;
    private final Profiles profiles;
    private final Rehearsal rehearsal;
    private final StateGuard guard;
    private final Random random;
    private final List<Recipe> recipes = new ArrayList<>();
    private final Map<String, List<Recipe>> drafts = new HashMap<>();
    private final Map<String, String> untested = new TreeMap<>();
    private final Set<String> linksTried = new HashSet<>();

    public Survey(
            Lane lane,
            Policy policy,
            boolean scratchFolder,
            Profiles profiles,
            Function<Scenario, Run> runner,
            long seed) {
        this.lane = lane;

        this.policy = policy;
        this.scratchFolder = scratchFolder;
        this.profiles = profiles;
        this.random = new Random(new SplittableRandom(seed).nextLong());
        this.rehearsal = new Rehearsal(runner, lane.revision(), profiles, policy.realState(), random.nextLong());
        this.guard = new StateGuard(runner, lane.revision(), policy);
    }

    /** Why this tool will not be called, if it will not. It needs no server. */
    public static Optional<String> obstacle(Tool tool, Lane lane, Policy policy) {
        return policy.objection(tool)
                .or(() -> Optional.of("it can only run as a task")
                        .filter(why -> tool.taskSupport().equals("required")
                                && !lane.catalog().capabilities().has("tasks")))
                .or(() -> Optional.of("its x-mcp-header marks are invalid, so a client must drop it")
                        .filter(why -> lane.revision().stateless()
                                && lane.streamPerCall()
                                && !MirroredHeaders.marksAreValid(tool.inputSchema())))
                .or(() -> Optional.of("no arguments were found that its inputSchema accepts")
                        .filter(why -> Stream.of(Style.BARE, Style.SUGGESTED, Style.VARIED)
                                .allMatch(style -> Arguments.draw(tool.inputSchema(), style, false, 1)
                                        .isEmpty())));
    }

    /** The tools that have no accepted call, and why. */
    public Map<String, String> untested() {
        return untested;
    }

    /**
     * Every tool gets a first try until {@code last}; the search for better arguments ends at {@code unhurried}.
     *
     * @param known recipes from another revision, which only need to be tried again
     * @param operations the user's own HTTP requests and commands
     * @param hurry gets a first look at the state as soon as writing is safe, and says whether that is all that is wanted
     */
    public Repertoire perform(
            String probeMethod,
            List<Recipe> known,
            List<Recipe> operations,
            Deadline unhurried,
            Deadline last,
            Predicate<List<Scenario>> hurry) {
        if (lane.transport() == Transport.STDIO && known.isEmpty()) {
            guard.onNewProcess(List.of(Recipe.draft("tools/list", Json.object(), Map.of(), false)));
        }
        rehearsal.cautious(known.isEmpty() && scratchFolder);
        ProtocolCalls.drafts(lane, probeMethod, random)
                .forEach(draft -> rehearsal.perform(draft).ifPresent(recipes::add));
        if (recipes.isEmpty()) {
            throw new SetupException("the server answered its handshake and then no request in " + lane.revision());
        }
        List<Tool> tools = new ArrayList<>();
        for (Tool tool : lane.catalog().tools()) {
            Optional<String> obstacle = policy.objection(tool)
                    .or(() -> Optional.of("it was not tested in the first revision")
                            .filter(why -> !known.isEmpty()
                                    && policy.writes(tool)
                                    && known.stream()
                                            .noneMatch(recipe -> recipe.key().equals(key(tool)))))
                    .or(() -> last.passed()
                            ? Optional.of("the time ran out first; raise --time")
                            : obstacle(tool, lane, policy));
            obstacle.ifPresentOrElse(why -> untested.put(tool.name(), why), () -> {
                tools.add(tool);
                known.stream()
                        .filter(recipe -> recipe.key().equals(key(tool)))
                        .sorted(Comparator.comparingLong(Recipe::millis))
                        .filter(recipe -> !unhurried.passed() || accepted(tool).isEmpty())
                        .forEach(this::keepIfAccepted);
                if (accepted(tool).isEmpty()) {
                    attempt(tool, Style.BARE);
                }
            });
        }
        if (rehearsal.wroteMarker()) {
            guard.lookForStateElsewhere(recipes);
        } else if (known.isEmpty() && scratchFolder) {
            List<Tool> erasers = tools.stream()
                    .filter(tool -> guard.erases(tool) && accepted(tool).isEmpty())
                    .toList();
            erasers.forEach(tool -> untested.put(tool.name(), StateGuard.UNPROVED));
            tools.removeAll(erasers);
        }
        rehearsal.cautious(false);
        Deadline soft = known.isEmpty() && scratchFolder && hurry.test(firstLooks()) ? Deadline.inMillis(0) : unhurried;
        tools.stream()
                .filter(tool -> policy.writes(tool) && accepted(tool).isEmpty() && !last.passed())
                .forEach(tool -> {
                    drafts.remove(tool.name());
                    attempt(tool, Style.BARE);
                });
        operations.stream()
                .filter(operation -> policy.allowWrites() || !operation.solo().writes())
                .forEach(operation -> {
                    if (keepIfAccepted(operation).isEmpty()) {
                        throw new SetupException("the operation '"
                                + operation.params().path("name").asText() + "' gave "
                                + rehearsal.complaint(operation.key()).orElse("no reply"));
                    }
                });
        List<Tool> unfamiliar = tools.stream()
                .filter(tool -> known.stream().noneMatch(recipe -> recipe.key().equals(key(tool))))
                .toList();
        Stream.<Consumer<Tool>>of(this::findWindow, this::vary, this::link, this::link, this::link)
                .forEach(pass ->
                        unfamiliar.stream().takeWhile(tool -> !soft.passed()).forEach(pass));
        recipes.addAll(new SpecialCalls(lane, rehearsal).find(plainestCalls(tools), recipes, soft, last));
        tools.stream().filter(tool -> accepted(tool).isEmpty()).forEach(this::giveUpOn);
        recipes.removeIf(recipe -> rehearsal.unusable(recipe.key()));
        return new Repertoire(lane, List.copyOf(recipes), profiles, StateFacts.NONE);
    }

    private List<Scenario> firstLooks() {
        Map<Boolean, List<Recipe>> byReading = recipes.stream()
                .filter(recipe -> recipe.callsTool() && recipe.accepted())
                .collect(Collectors.partitioningBy(recipe -> Effects.reads(recipe, policy)));
        return StateRaces.firstLooks(
                new Repertoire(lane, recipes, profiles, StateFacts.NONE),
                requireNonNull(byReading.get(false)),
                requireNonNull(byReading.get(true)).stream()
                        .map(Recipe::asReader)
                        .toList(),
                random.nextLong());
    }

    private static String key(Tool tool) {
        return Profiles.key("tools/call", Json.object("name", tool.name()));
    }

    private List<Recipe> accepted(Tool tool) {
        String key = key(tool);
        return recipes.stream()
                .filter(recipe -> recipe.key().equals(key) && recipe.accepted())
                .toList();
    }

    private void attempt(Tool tool, Style style) {
        Arguments.draw(tool.inputSchema(), style, scratchFolder, random.nextLong())
                .ifPresent(arguments -> {
                    Recipe draft = Recipe.draft(
                            "tools/call",
                            Json.object("name", tool.name(), "arguments", withUsersValues(tool, arguments, style)),
                            Map.of(),
                            policy.writes(tool));
                    List<Recipe> earlier = drafts.computeIfAbsent(tool.name(), name -> new ArrayList<>());
                    if (earlier.stream().noneMatch(other -> form(other).equals(form(draft)))) {
                        earlier.add(draft);
                        keepIfAccepted(draft);
                    }
                });
    }

    /** The user's pools replace what was drawn, and supply the optional fields that they name. */
    private JsonNode withUsersValues(Tool tool, ObjectNode arguments, Style style) {
        Map<String, List<JsonNode>> pools = profiles.hints().values();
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

    private static String form(Recipe recipe) {
        return Markers.PATTERN.matcher(recipe.params().toString()).replaceAll("*");
    }

    /** A first call often pays for loading code, so a slowish one is timed again. */
    private Optional<Recipe> keepIfAccepted(Recipe draft) {
        Optional<Recipe> kept = rehearsal
                .perform(draft)
                .filter(Recipe::accepted)
                .map(first -> first.millis() > SLOW_MILLIS
                        ? first
                        : rehearsal
                                .perform(draft)
                                .filter(Recipe::accepted)
                                .map(second -> steadier(first, second))
                                .orElse(first));
        kept.ifPresent(recipes::add);
        return kept;
    }

    private static Recipe steadier(Recipe first, Recipe second) {
        Call.Solo solo = new Call.Solo(
                Math.min(first.millis(), second.millis()),
                first.solo().reflects() && second.solo().reflects(),
                first.solo().writes());
        return new Recipe(
                first.method(),
                first.params(),
                first.sources(),
                solo,
                first.traits(),
                first.replyBytes(),
                first.offers());
    }

    private void vary(Tool tool) {
        USUAL.stream()
                .takeWhile(style -> accepted(tool).stream().noneMatch(recipe -> recipe.millis() > SLOW_MILLIS)
                        || accepted(tool).size() > 1)
                .forEach(style -> attempt(tool, style));
        FALLBACKS.stream().takeWhile(style -> accepted(tool).isEmpty()).forEach(style -> attempt(tool, style));
    }

    /** Turns up a field that makes the tool wait, tenfold at a time because its unit is unknown. */
    private void findWindow(Tool tool) {
        Recipe base = accepted(tool).stream()
                .findFirst()
                .or(() -> drafts.getOrDefault(tool.name(), List.of()).stream().findFirst())
                .orElse(null);
        if (base == null || (base.accepted() && base.millis() > SLOW_MILLIS)) {
            return;
        }
        Links.arguments(base).entrySet().stream()
                .filter(argument -> argument.getValue().isNumber()
                        && new Field(
                                        Field.at(argument.getKey()).name(),
                                        tool.inputSchema()
                                                .path("properties")
                                                .path(Field.at(argument.getKey())
                                                        .name())
                                                .path("description")
                                                .asText(""))
                                .isWait())
                .findFirst()
                .ifPresent(knob -> {
                    for (double value : new double[] {0.01, 0.1, 1, 10, 100}) {
                        Optional<Recipe> slower =
                                withNumber(tool, base, knob.getKey(), value).flatMap(this::keepIfAccepted);
                        long millis = slower.map(Recipe::millis).orElse(0L);
                        if (millis >= WINDOW_MILLIS) {
                            if (millis < LONG_MILLIS) {
                                withNumber(tool, base, knob.getKey(), value * 8).ifPresent(this::keepIfAccepted);
                            }
                            return;
                        }
                    }
                });
    }

    private static Optional<Recipe> withNumber(Tool tool, Recipe base, String pointer, double value) {
        ObjectNode params = (ObjectNode)
                Json.mapLeaves(base.params(), (at, leaf) -> at.equals(pointer) ? Arguments.number(value) : leaf);
        return Optional.of(Recipe.draft(
                        base.method(), params, base.sources(), base.solo().writes()))
                .filter(draft -> Arguments.valid(tool.inputSchema(), params.path("arguments")));
    }

    private void link(Tool tool) {
        List<Recipe> accepted = accepted(tool);
        boolean worthIt = accepted.isEmpty()
                || (policy.allowWrites()
                        && accepted.size() < 8
                        && accepted.get(0).millis() < SLOW_MILLIS);
        if (!worthIt) {
            return;
        }
        Map<String, Recipe> providers = new LinkedHashMap<>();
        // The richest call of each tool has the most to offer; one that stands alone is preferred.
        recipes.stream()
                .filter(recipe -> recipe.method().equals("tools/call")
                        && recipe.accepted()
                        && recipe.depth() < 3
                        && recipe.millis() < SLOW_MILLIS
                        && !recipe.key().equals(key(tool)))
                .filter(recipe -> recipe.solo().writes() || accepted.isEmpty())
                .forEach(recipe -> providers.putIfAbsent(recipe.key() + (recipe.depth() > 0 ? " linked" : ""), recipe));
        providers.keySet().removeIf(provider -> !linksTried.add(tool.name() + " <- " + provider));
        List<Recipe> own = accepted.stream().anyMatch(recipe -> recipe.depth() == 0)
                ? accepted.stream().filter(recipe -> recipe.depth() == 0).toList()
                : drafts.getOrDefault(tool.name(), List.of());
        for (Recipe draft : own.stream().limit(accepted.isEmpty() ? 4 : 2).toList()) {
            List<List<Recipe>> guesses =
                    Links.guesses(draft, tool.inputSchema(), List.copyOf(providers.values()), accepted.isEmpty());
            guesses.stream()
                    .limit(accepted.isEmpty() ? guesses.size() : 2)
                    .forEach(alternatives -> firstAccepted(alternatives.stream()));
            if (accepted(tool).isEmpty()) {
                firstAccepted(Links.pairs(guesses));
            }
        }
    }

    private void firstAccepted(Stream<Recipe> guesses) {
        for (Recipe guess : guesses.toList()) {
            if (keepIfAccepted(guess).isPresent()) {
                return;
            }
        }
    }

    private Map<Tool, Recipe> plainestCalls(List<Tool> tools) {
        Map<Tool, Recipe> plainest = new LinkedHashMap<>();
        tools.forEach(tool -> Stream.concat(
                        accepted(tool).stream(), drafts.getOrDefault(tool.name(), List.of()).stream())
                .findFirst()
                .ifPresent(recipe -> plainest.put(
                        tool,
                        Recipe.draft(
                                recipe.method(),
                                recipe.params(),
                                recipe.sources(),
                                recipe.solo().writes()))));
        return plainest;
    }

    /** A refused call still has a reply that can go astray, so one is kept. */
    private void giveUpOn(Tool tool) {
        Optional<String> complaint = rehearsal.complaint(key(tool));
        untested.put(
                tool.name(),
                complaint
                        .map(said ->
                                (rehearsal.unusable(key(tool)) ? "" : "it refused every call: ") + Text.clip(said, 120))
                        .orElse(
                                policy.realState()
                                        ? "it could touch state that this run did not create"
                                        : "no arguments were found that its inputSchema accepts"));
        drafts.getOrDefault(tool.name(), List.of()).stream()
                .limit(1)
                .flatMap(draft -> rehearsal.perform(draft).stream())
                .forEach(recipes::add);
    }
}
