package dev.mcprace.learn;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.SetupException;
import dev.mcprace.catalog.Catalog;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.Transport;
import dev.mcprace.model.Endpoint;
import dev.mcprace.model.Profiles;
import dev.mcprace.run.Access;
import dev.mcprace.run.Mode;
import dev.mcprace.run.NotOpened;
import dev.mcprace.run.Run;
import dev.mcprace.run.ServerRunner;
import dev.mcprace.run.Timeouts;
import dev.mcprace.run.WaitLimit;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Revision;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a server's transport and revisions. It calls no tool. */
public final class Discovery {
    private static final Revision NEWEST_HANDSHAKE = Revision.V2025_11_25;
    private static final Revision STATELESS = Revision.V2026_07_28;
    private static final int LATER_REQUESTS = 20;
    private static final String CREDENTIALS = """
            Give it credentials in one of these ways:
              --header-env NAME=VARIABLE    a fixed header
              --identity NAME=VARIABLE      a bearer token, for each of several users
              --token-command 'COMMAND'     a command that prints a token
              --oauth browser               a login in your browser
              --oauth client-credentials    with --oauth-client-id and --oauth-secret-env
            """;

    private final ServerRunner runner;
    private final Timeouts timeouts;
    private final @Nullable Revision pinned;
    private Duration probePatience = Duration.ofSeconds(3);

    public Discovery(ServerRunner runner, Timeouts timeouts, @Nullable Revision pinned) {
        this.runner = runner;
        this.timeouts = timeouts;
        this.pinned = pinned;
    }

    /** The handshake era comes first: most servers speak it, and some exit at any other first message. */
    public Endpoint first() {
        long began = runner.world().clock().nanos();
        JsonNode greeting = firstGreeting();
        probePatience = twiceTheTimeSince(began);
        Revision revision = revisionOf(greeting);
        if (pinned != null && revision != pinned) {
            throw new SetupException("the server does not speak " + pinned + "; it offered " + revision);
        }
        if (runner.transport() != Transport.STDIO) {
            runner.use(new Access(
                    runner.transport(), "ping", !runner.hasSession() || runner.admitsAnotherClient(revision), false));
            if (runner.access().manySessions() || runner.spec().launched()) {
                greeting = runner.greet(revision, timeouts.start());
            }
        }
        if (!revision.stateless() && !answersPing(revision)) {
            runner.use(
                    new Access(runner.transport(), "tools/list", runner.access().manySessions(), false));
        }
        return endpoint(greeting, false);
    }

    /** From its handshake alone, for a server whose sessions do not last long enough for a list. */
    public Endpoint unlisted() {
        JsonNode greeting = firstGreeting();
        runner.use(new Access(runner.transport(), "tools/list", true, false));
        return endpoint(
                greeting,
                new Catalog(greeting, List.of(), List.of(), List.of(), List.of(), List.of()),
                true,
                false,
                false);
    }

    private JsonNode firstGreeting() {
        Revision wanted = pinned == null ? NEWEST_HANDSHAKE : pinned;
        long began = runner.world().clock().nanos();
        try {
            return runner.greet(wanted, runner.spec().launched() ? timeouts.start() : timeouts.call());
        } catch (NotOpened first) {
            if (first.status() == 401 || first.status() == 403) {
                throw new SetupException(
                        "the server refused us as unauthorized. "
                                + (runner.spec().users().identities().isEmpty()
                                        ? CREDENTIALS
                                        : "Check the credentials and their scope.\n")
                                + first.getMessage(),
                        first);
            }
            if (first.reason() == NotOpened.Reason.UNREACHABLE) {
                throw new SetupException("cannot reach " + runner.spec().url() + ": " + first.getMessage(), first);
            }
            // The next greeting may take a new process, which starts no faster than the one that turned this away.
            if (first.reason() != NotOpened.Reason.SILENT) {
                probePatience = probePatience.plus(twiceTheTimeSince(began));
            }
            Optional<JsonNode> other = pinned == null ? tryGreeting(STATELESS) : Optional.empty();
            if (other.isEmpty() && runner.transport() == Transport.HTTP && !wanted.stateless()) {
                runner.use(Access.over(Transport.SSE));
                other = tryGreeting(wanted);
            }
            boolean notMcp = runner.spec().url() != null
                    && first.reason() == NotOpened.Reason.REFUSED
                    && first.status() < 500
                    && pinned == null;
            return other.orElseThrow(() -> notMcp
                    ? new SetupException(
                            runner.spec().url() + " is not an MCP endpoint; check its path. " + first.getMessage(),
                            first)
                    : first);
        }
    }

    private Duration twiceTheTimeSince(long began) {
        return Duration.ofNanos(2 * (runner.world().clock().nanos() - began)).plusSeconds(1);
    }

    private Optional<JsonNode> tryGreeting(Revision revision) {
        try {
            return Optional.of(runner.greet(revision, probePatience));
        } catch (NotOpened e) {
            return Optional.empty();
        }
    }

    private static Revision revisionOf(JsonNode greeting) {
        return Revision.find(greeting.path("protocolVersion").asText()).orElse(STATELESS);
    }

    /** The stateless era of a server that speaks both. */
    public Optional<Endpoint> otherEra(Endpoint first) {
        boolean possible = pinned == null
                && !first.revision().stateless()
                && first.renewable()
                && first.transport() != Transport.SSE;
        return (possible ? tryGreeting(STATELESS) : Optional.<JsonNode>empty())
                .map(greeting -> endpoint(greeting, false));
    }

    /** The one revision that has batch arrays, if the server speaks it and answers them. */
    public Optional<Endpoint> batchRevision(Endpoint first) {
        boolean possible = pinned == null
                && first.renewable()
                && first.revision().atLeast(Revision.V2025_06_18)
                && !first.revision().stateless();
        return (possible ? tryGreeting(Revision.V2025_03_26) : Optional.<JsonNode>empty())
                .filter(greeting -> revisionOf(greeting).hasBatches())
                .map(greeting -> endpoint(greeting, true))
                .filter(Endpoint::batches);
    }

    private Endpoint endpoint(JsonNode greeting, boolean onlyBatches) {
        Revision revision = revisionOf(greeting);
        boolean sessions = runner.hasSession();
        Catalog catalog = new Listing(runner, revision, timeouts.start()).catalog(greeting);
        boolean renewable = runner.access().manySessions() || runner.spec().launched();
        boolean batches = revision.hasBatches() && renewable && answersBatches(revision);
        return endpoint(greeting, catalog, sessions, batches, onlyBatches);
    }

    private Endpoint endpoint(
            JsonNode greeting, Catalog catalog, boolean sessions, boolean batches, boolean onlyBatches) {
        return new Endpoint(
                revisionOf(greeting),
                runner.transport(),
                catalog,
                sessions,
                runner.access().manySessions(),
                runner.spec().launched(),
                runner.canFreeze(),
                runner.hookedInside(),
                runner.access().probeMethod(),
                batches,
                onlyBatches,
                runner.world().socketBytes(),
                runner.spec().users().identities().size(),
                runner.spec().backends().replicas(),
                !runner.spec().backends().upstreams().isEmpty());
    }

    private boolean answersPing(Revision revision) {
        return answered(
                revision,
                List.of(Step.Send.of(Call.plain("a", 0, "ping", Json.object()))),
                exchange -> !exchange.owed());
    }

    private boolean answersBatches(Revision revision) {
        List<Call> calls = Stream.of("a", "b")
                .map(label -> Call.plain(label, 0, runner.access().probeMethod(), Json.object()))
                .toList();
        List<Step> steps = new ArrayList<>(List.of(new Step.Send(calls, Step.Packing.ARRAY, 0)));
        if (runner.transport() == Transport.STDIO) {
            // Most such servers ignore an array. One that has answered these later requests is not at work on it.
            steps.addAll(Collections.nCopies(LATER_REQUESTS, new Step.Fence()));
            calls.forEach(call -> steps.add(Step.Cancel.of(call)));
        }
        return answered(revision, steps, Exchange::accepted);
    }

    private boolean answered(Revision revision, List<Step> steps, Predicate<Exchange> well) {
        // A server that ignores these is not worth a long wait.
        Run run = runner.run(
                Scenario.of(Learner.NAME, revision).overlapping(steps), Profiles.NONE, Mode.solo(WaitLimit.HURRIED));
        return Step.calls(steps).stream()
                .allMatch(call -> run.ledger().find(call.label()).filter(well).isPresent());
    }
}
