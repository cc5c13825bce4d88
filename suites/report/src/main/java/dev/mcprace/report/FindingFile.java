package dev.mcprace.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.check.Evidence;
import dev.mcprace.check.Proof;
import dev.mcprace.check.Rule;
import dev.mcprace.check.Suspicion;
import dev.mcprace.confirm.Counterexample;
import dev.mcprace.confirm.HitRate;
import dev.mcprace.history.Transport;
import dev.mcprace.model.Profiles;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.world.Backends;
import dev.mcprace.world.Setup;
import dev.mcprace.world.TargetSpec;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A saved finding: all that {@code replay} needs, but for the values that were withheld. */
public record FindingFile(
        Rule rule,
        String summary,
        String cause,
        boolean serial,
        TargetSpec target,
        Transport transport,
        Scenario scenario,
        Profiles profiles,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable HitRate hitRate) {
    private static final String KIND = "finding";

    static ObjectNode render(
            Counterexample counterexample,
            boolean serial,
            TargetSpec target,
            Transport transport,
            String history,
            Secrets secrets) {
        Suspicion suspicion = counterexample.suspicion();
        ObjectNode json = Json.object(
                "formatVersion",
                Stored.FORMAT_VERSION,
                "kind",
                KIND,
                "rule",
                suspicion.rule(),
                "severity",
                suspicion.severity(),
                "basis",
                suspicion.basis(),
                "details",
                suspicion.details(),
                "proof",
                suspicion.proof(),
                "calls",
                suspicion.calls(),
                "tools",
                counterexample.tools(),
                "history",
                history);
        json.setAll((ObjectNode) Json.tree(new FindingFile(
                suspicion.rule(),
                suspicion.summary(),
                suspicion.cause(),
                serial,
                secrets.withhold(target),
                transport,
                counterexample.scenario(),
                profilesOf(counterexample.evidence()),
                null)));
        Stream.of("target", "scenario").forEach(part -> json.set(part, secrets.named(json.path(part))));
        return (ObjectNode) secrets.scrub(json);
    }

    static Profiles profilesOf(Evidence evidence) {
        return evidence.profiles()
                .restrictedTo(evidence.scenario().calls().stream()
                        .map(call -> Profiles.key(call.method(), call.params()))
                        .collect(Collectors.toSet()));
    }

    public static FindingFile read(Path file) {
        JsonNode json = Stored.upgraded(Stored.json(Stored.text(file), file, 1), KIND, file);
        return Stored.value(json, FindingFile.class, file.toString());
    }

    /** With these secrets, by name, back in its set-up and its calls. */
    public FindingFile refilled(Map<String, String> secrets) {
        return Json.MAPPER.convertValue(Withheld.refilled(Json.tree(this), secrets), FindingFile.class);
    }

    public Suspicion kind() {
        return new Suspicion(rule, Proof.FRAMES, summary, List.of(), List.of(), cause);
    }

    /** All that a replay would run or reach on the file's word. A variable can make a server run code, unless it only names scratch state. */
    public List<String> effects(boolean targetGiven, boolean setupGiven) {
        Setup setup = setupGiven ? Setup.NONE : target.setup();
        Stream<String> saved = targetGiven
                ? Stream.empty()
                : Stream.of(
                        String.join(" ", target.command()),
                        target.url(),
                        Objects.toString(target.container(), ""),
                        target.cwd());
        Stream<String> variables = target.env().entrySet().stream()
                .filter(variable -> !variable.getValue().equals(Secrets.WITHHELD) && !isScratch(variable.getValue()))
                .map(Object::toString);
        Stream<String> steps = scenario.steps().stream()
                .map(step -> step instanceof Step.Verify verify
                        ? verify.command()
                        : step instanceof Step.Invariant invariant && invariant.read() == null ? invariant.text() : "");
        Stream<String> operations = scenario.calls().stream()
                .filter(call -> call.connection() == Call.OPERATIONS)
                .map(call -> call.params()
                        .path("command")
                        .asText(call.params().path("url").asText()));
        // A driver launches whatever a connect names.
        Stream<String> connections = scenario.calls().stream()
                .filter(call -> call.method().equals("connect"))
                .map(call -> call.params().toString());
        String cwd = Objects.toString(target.cwd(), "");

        Stream<String> backends = Stream.concat(
                target.backends().upstreams().values().stream(),
                target.backends().databases().stream()
                        .flatMap(database -> Stream.of(
                                database.copied() ? database.source() : "", database.image(), database.migrate())));
        return Stream.of(
                        saved,
                        variables,
                        steps,
                        operations,
                        connections,
                        backends,
                        Stream.of(
                                setup.reset(),
                                setup.folder(),
                                cwd.contains(TargetSpec.DIR) && !isScratch(cwd) ? cwd : ""))
                .flatMap(some -> some)
                .filter(effect -> effect != null && !effect.isEmpty())
                .distinct()
                .toList();
    }

    private static boolean isScratch(String value) {
        return value.matches("\\{dir}(/\\w[\\w.-]*)*|\\{port}")
                || Backends.PLACEHOLDER.matcher(value).matches();
    }
}
