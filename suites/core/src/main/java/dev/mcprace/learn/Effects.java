package dev.mcprace.learn;

import dev.mcprace.base.Text;
import dev.mcprace.catalog.Actions;
import dev.mcprace.catalog.Policy;
import dev.mcprace.catalog.Profiles;
import dev.mcprace.compare.Observation;
import dev.mcprace.run.Run;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.workload.CallTemplate;
import dev.mcprace.workload.Observers;
import dev.mcprace.workload.Planner;
import dev.mcprace.workload.ServerModel;
import dev.mcprace.world.Deadline;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sorts calls into writers and readers by what they are seen to do, since most servers annotate neither. */
final class Effects {
    private static final Pattern READING_NAME = Pattern.compile(
            "\\b(get|list|read|search|find|query|show|describe|view|count|lookup|open|stats?|status|info|peek|has|exists|contains|recall|retrieve|tree|snapshot|dump|balance|all)\\b");
    private static final Pattern WRITING_NAME = Pattern.compile(
            "\\b(add|create|set|put|write|update|edit|delete|remove|clear|reset|move|rename|append|insert|save|store|mark|next|pop|increment|toggle|claim)\\b");
    private static final Pattern PLAINLY_READING_NAME =
            Pattern.compile("\\b(get|list|read|search|find|query|show|describe|view|lookup)\\b");
    private static final int MOST_OBSERVERS = 16;
    private static final long SLOWEST_MILLIS = 400;

    private final Function<Scenario, Run> runner;
    private final ServerModel model;
    private final Policy policy;
    private final boolean files;
    private List<CallTemplate> candidates;
    private final Set<String> sensitive = new HashSet<>();
    private long seed;

    Effects(Function<Scenario, Run> runner, ServerModel model, Policy policy, boolean files, long seed) {
        this.runner = runner;
        this.model = model;
        this.policy = policy;
        this.files = files;
        this.seed = seed;
        this.candidates = model
                .where(template -> template.accepted()
                        && template.millis() < SLOWEST_MILLIS
                        && reads(template, policy)
                        && !template.method().matches("ping|server/discover|prompts/get"))
                .stream()
                .sorted(Comparator.comparing((CallTemplate template) -> !template.callsTool())
                        .thenComparing(template -> !template.method().endsWith("/list")))
                .map(CallTemplate::asReader)
                .toList();
    }

    static boolean reads(CallTemplate template, Policy policy) {
        String name = template.params().path("name").asText();
        String words = words(template);
        return !template.solo().writes()
                || (!policy.writing().contains(name)
                        && READING_NAME.matcher(words).find()
                        && !WRITING_NAME.matcher(words).find()
                        && template.method().equals("tools/call"));
    }

    /** Those of its action where they tell, and else those of its name. */
    private static String words(CallTemplate template) {
        String action = String.join(" ", Text.words(Actions.of(template.params())));
        return READING_NAME.matcher(action).find()
                        || WRITING_NAME.matcher(action).find()
                ? action
                : String.join(" ", Text.words(template.params().path("name").asText()));
    }

    private static boolean plainlyReads(CallTemplate template) {
        String action = Actions.of(template.params());
        return PLAINLY_READING_NAME
                .matcher(action.isEmpty() ? words(template) : String.join(" ", Text.words(action)))
                .find();
    }

    /** A tool none of whose calls shows an effect keeps its first and its last, since its effect may be in its own replies. */
    List<CallTemplate> findWriters(Deadline deadline) {
        // A name such as "open_ticket" could be either, so the tool is watched once, by readers that are beyond doubt.
        List<CallTemplate> doubtful = model.where(template ->
                template.accepted() && template.solo().writes() && reads(template, policy) && !plainlyReads(template));
        List<CallTemplate> everyReader = candidates;
        candidates = everyReader.stream()
                .filter(reader ->
                        doubtful.stream().noneMatch(other -> other.key().equals(reader.key())))
                .toList();
        Set<String> disguised = doubtful.stream()
                .filter(template -> !deadline.passed() && changesSomething(template))
                .map(CallTemplate::key)
                .collect(Collectors.toSet());
        candidates = everyReader.stream()
                .filter(reader -> !disguised.contains(reader.key()))
                .toList();
        List<CallTemplate> all = model.where(
                template -> template.accepted() && (!reads(template, policy) || disguised.contains(template.key())));
        List<CallTemplate> effective = all.stream()
                .filter(writer -> deadline.passed() || changesSomething(writer))
                .toList();
        Map<String, CallTemplate> others = new LinkedHashMap<>();
        all.stream()
                .filter(writer ->
                        effective.stream().noneMatch(known -> known.key().equals(writer.key())))
                .forEach(writer -> {
                    // Its effect may only be late, and then it is the plain call that shows it.
                    others.putIfAbsent(writer.key() + " first", writer);
                    others.put(writer.key(), writer);
                });
        return Stream.concat(
                        effective.stream(),
                        others.values().stream().distinct().map(writer -> writer.with(CallTemplate.Trait.QUIET)))
                .toList();
    }

    /** Those that saw a change. Any other only adds noise. */
    List<CallTemplate> readers() {
        return candidates.stream()
                .filter(reader -> sensitive.contains(
                        reader.keyless() ? CallTemplate.variant(reader.method(), reader.params()) : reader.key()))
                .toList();
    }

    List<CallTemplate> possibleReaders() {
        return candidates;
    }

    void noteSensitive(Call read) {
        sensitive.add(Profiles.key(read.method(), read.params()));
        sensitive.add(CallTemplate.variant(read.method(), read.params()));
    }

    private boolean changesSomething(CallTemplate writer) {
        Planner planner = new Planner(seed++, model.endpoint().revision());
        Call write = planner.call(writer);
        List<Call> before = Observers.of(
                planner,
                candidates,
                Stream.concat(planner.prefix().stream(), Stream.of(write)).toList(),
                MOST_OBSERVERS);
        List<Step> steps = new ArrayList<>(observe(before, ""));
        steps.addAll(List.of(Step.Send.of(write), new Step.Await()));
        steps.addAll(observe(before, "+"));
        Run run = runner.apply(planner.scenario("survey", steps));
        Observation seen = run.observation(model.profiles());
        List<Call> changed = before.stream()
                .filter(read -> !seen.item(read.label()).equals(seen.item(read.label() + "+")))
                .toList();
        changed.forEach(this::noteSensitive);
        return !seen.failed().contains(write.label())
                && (!changed.isEmpty()
                        || (run.snapshots().size() == 2
                                && !run.snapshots()
                                        .get(0)
                                        .sameAs(run.snapshots().get(1))));
    }

    List<Step> observe(List<Call> reads, String suffix) {
        return Observers.steps(reads, suffix, files);
    }
}
