package dev.mcprace.survey;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.SetupException;
import dev.mcprace.catalog.Catalog;
import dev.mcprace.catalog.Profiles;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Ledger;
import dev.mcprace.history.Transport;
import dev.mcprace.run.NotOpened;
import dev.mcprace.run.Patience;
import dev.mcprace.run.Run;
import dev.mcprace.run.Stage;
import dev.mcprace.run.Timeouts;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Revision;
import dev.mcprace.workload.Lane;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a server's transport and revisions. It calls no tool. */
public final class Discovery {
    private static final Revision NEWEST_HANDSHAKE = Revision.V2025_11_25;
    private static final Revision STATELESS = Revision.V2026_07_28;

    private final Stage stage;
    private final Timeouts timeouts;
    private final @Nullable Revision pinned;
    private Duration probePatience = Duration.ofSeconds(3);

    public Discovery(Stage stage, Timeouts timeouts, @Nullable Revision pinned) {
        this.stage = stage;
        this.timeouts = timeouts;
        this.pinned = pinned;
    }

    /** The handshake era comes first: most servers speak it, and some exit at any other first message. */
    public Lane first() {
        long began = System.nanoTime();
        JsonNode greeting = firstGreeting();
        probePatience = Duration.ofNanos(2 * (System.nanoTime() - began)).plusSeconds(1);
        Revision revision = revisionOf(greeting);
        if (pinned != null && revision != pinned) {
            throw new SetupException("the server does not speak " + pinned + "; it offered " + revision);
        }
        if (stage.transport() != Transport.STDIO) {
            stage.manySessions(!stage.hasSession() || stage.admitsAnotherClient(revision));
            if (stage.manySessions() || stage.spec().launched()) {
                greeting = stage.greet(revision, timeouts.start());
            }
        }
        if (!revision.stateless() && !answersPing(revision)) {
            stage.probeWith("tools/list");
        }
        return lane(greeting, false);
    }

    private JsonNode firstGreeting() {
        Revision wanted = pinned == null ? NEWEST_HANDSHAKE : pinned;
        try {
            return stage.greet(wanted, stage.spec().launched() ? timeouts.start() : timeouts.call());
        } catch (NotOpened first) {
            if (first.status() == 401 || first.status() == 403) {
                throw new SetupException(
                        "the server refused us as unauthorized. Pass credentials with --header or --header-env.\n"
                                + first.getMessage(),
                        first);
            }
            if (first.reason() == NotOpened.Reason.UNREACHABLE) {
                throw new SetupException("cannot reach " + stage.spec().url() + ": " + first.getMessage(), first);
            }
            Optional<JsonNode> other = pinned == null ? tryGreeting(STATELESS) : Optional.empty();
            if (other.isEmpty() && stage.transport() == Transport.HTTP && !wanted.stateless()) {
                stage.use(Transport.SSE);
                other = tryGreeting(wanted);
            }
            boolean notMcp = stage.spec().url() != null
                    && first.reason() == NotOpened.Reason.REFUSED
                    && first.status() < 500
                    && pinned == null;
            return other.orElseThrow(() -> notMcp
                    ? new SetupException(
                            stage.spec().url() + " is not an MCP endpoint; check its path. " + first.getMessage(),
                            first)
                    : first);
        }
    }

    private Optional<JsonNode> tryGreeting(Revision revision) {
        try {
            return Optional.of(stage.greet(revision, probePatience));
        } catch (NotOpened e) {
            return Optional.empty();
        }
    }

    private static Revision revisionOf(JsonNode greeting) {
        return Revision.find(greeting.path("protocolVersion").asText()).orElse(STATELESS);
    }

    /** The stateless era of a server that speaks both. */
    public Optional<Lane> otherEra(Lane first) {
        boolean possible = pinned == null
                && !first.revision().stateless()
                && first.renewable()
                && first.transport() != Transport.SSE;
        return (possible ? tryGreeting(STATELESS) : Optional.<JsonNode>empty()).map(greeting -> lane(greeting, false));
    }

    /** The one revision that has batch arrays, if the server speaks it and answers them. */
    public Optional<Lane> batchRevision(Lane first) {
        boolean possible = pinned == null
                && first.renewable()
                && first.revision().atLeast(Revision.V2025_06_18)
                && !first.revision().stateless();
        return (possible ? tryGreeting(Revision.V2025_03_26) : Optional.<JsonNode>empty())
                .filter(greeting -> revisionOf(greeting).hasBatches())
                .map(greeting -> lane(greeting, true))
                .filter(Lane::batches);
    }

    private Lane lane(JsonNode greeting, boolean onlyBatches) {
        Revision revision = revisionOf(greeting);
        boolean sessions = stage.hasSession();
        Catalog catalog = new Listing(stage, revision, timeouts.start()).catalog(greeting);
        boolean renewable = stage.manySessions() || stage.spec().launched();
        boolean batches = revision.hasBatches() && renewable && answersBatches(revision);
        return new Lane(
                revision,
                stage.transport(),
                catalog,
                sessions,
                stage.manySessions(),
                stage.spec().launched(),
                batches,
                onlyBatches);
    }

    private boolean answersPing(Revision revision) {
        return answered(
                revision, Step.Send.of(Call.plain("a", 0, "ping", Json.object())), exchange -> !exchange.owed());
    }

    private boolean answersBatches(Revision revision) {
        List<Call> calls = Stream.of("a", "b")
                .map(label -> Call.plain(label, 0, stage.probeMethod(), Json.object()))
                .toList();
        return answered(revision, new Step.Send(calls, Step.Packing.ARRAY, 0), Exchange::accepted);
    }

    private boolean answered(Revision revision, Step.Send send, Predicate<Exchange> well) {
        // A later request is the fence, so that a server which ignores these costs no long wait.
        Call fence = Call.plain("fence", 0, "tools/list", Json.object());
        Patience fenced = new Patience(
                Patience.Level.BRIEF,
                history -> Ledger.of(history)
                        .find("fence")
                        .filter(exchange -> !exchange.owed())
                        .isPresent());
        Run run = stage.run(Scenario.of("survey", revision, send, Step.Send.of(fence)), Profiles.of(List.of()), fenced);
        return send.calls().stream()
                .allMatch(call -> run.ledger().find(call.label()).filter(well).isPresent());
    }
}
