package dev.mcprace.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.check.Checks;
import dev.mcprace.check.Evidence;
import dev.mcprace.history.Exchange;
import dev.mcprace.model.Hints;
import dev.mcprace.model.Profiles;
import dev.mcprace.model.Replies;
import dev.mcprace.model.ReplyKind;
import dev.mcprace.run.Mode;
import dev.mcprace.run.Run;
import dev.mcprace.run.ServerRunner;
import dev.mcprace.run.Timeouts;
import dev.mcprace.run.WaitLimit;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.target.RealWorld;
import dev.mcprace.target.SystemClock;
import dev.mcprace.wire.Markers;
import dev.mcprace.wire.Revision;
import dev.mcprace.world.Deadline;
import dev.mcprace.world.TargetSpec;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Calls a second against a trivial responder. Arguments: {@code mcprace} or {@code bare}, then the responder's command. */
public final class DriverBench {
    private static final int IN_FLIGHT = 64;
    private static final int ROUNDS = 4;
    private static final long WARMING_MILLIS = 6000;
    private static final long TIMED_MILLIS = 2000;

    private interface Batch {
        long calls() throws IOException;
    }

    private DriverBench() {}

    public static void main(String[] args) throws IOException {
        List<String> command = List.of(args).subList(1, args.length);
        System.out.println(args[0].equals("bare") ? bare(command) : mcprace(command));
    }

    private static long rate(Batch batch) throws IOException {
        for (Deadline warm = SystemClock.INSTANCE.in(WARMING_MILLIS); !warm.passed(); ) {
            batch.calls();
        }
        long began = System.nanoTime();
        long calls = 0;
        for (Deadline timed = SystemClock.INSTANCE.in(TIMED_MILLIS); !timed.passed(); ) {
            calls += batch.calls();
        }
        return calls * 1_000_000_000L / (System.nanoTime() - began);
    }

    static Scenario echoes(int rounds, int width, int padding) {
        Random random = new Random(1);
        AtomicInteger labels = new AtomicInteger();
        Supplier<Call> echo = () -> new Call(
                "c" + labels.incrementAndGet(),
                0,
                null,
                "tools/call",
                Json.object(
                        "name", "echo", "arguments", Json.object("text", Markers.next(random) + "w".repeat(padding))),
                Map.of(),
                new Call.Solo(1, true, false));
        return Scenario.of("mixed", Revision.V2025_11_25)
                .overlapping(Stream.generate(() -> Step.Send.together(
                                Stream.generate(echo).limit(width).toList()))
                        .limit(rounds)
                        .<Step>flatMap(send -> Stream.of(send, new Step.Await()))
                        .toList());
    }

    static ServerRunner runner(List<String> command) {
        return new ServerRunner(
                RealWorld.INSTANCE,
                new TargetSpec(command, null, Map.of(), Map.of(), null),
                new Timeouts(Duration.ofSeconds(10), Duration.ofSeconds(30)),
                run -> {});
    }

    /** The product's own runner, recorder and every check. Each reply must hold its call's marker. */
    static Run checked(ServerRunner runner, Scenario scenario, Profiles profiles) {
        Run run = runner.run(scenario, profiles, Mode.solo(WaitLimit.FULL));
        if (!run.complete()
                || !Checks.judge(new Evidence(scenario, run.history(), run.ledger(), profiles, null, null))
                        .suspicions()
                        .isEmpty()) {
            throw new IllegalStateException("the responder is at fault");
        }
        return run;
    }

    private static long mcprace(List<String> command) throws IOException {
        Scenario scenario = echoes(ROUNDS, IN_FLIGHT, 0);
        try (ServerRunner runner = runner(command)) {
            Exchange solo = checked(runner, echoes(1, 1, 0), Profiles.NONE)
                    .ledger()
                    .find("c1")
                    .orElseThrow();
            String key = Profiles.key(solo.request());
            Profiles profiles = new Profiles(
                    Map.of(),
                    Map.of(
                            key,
                            Set.of(Profiles.NONE
                                    .shapeOf(solo.reply().orElseThrow())
                                    .orElseThrow())),
                    Map.of(
                            key,
                            Replies.none(false)
                                    .withSuccess(ReplyKind.of(
                                            solo.request(), solo.reply().orElseThrow(), Hints.NONE, false))),
                    Map.of(),
                    Hints.NONE);
            return rate(
                    () -> checked(runner, scenario, profiles).scenario().calls().size());
        }
    }

    /** Builds and parses each message with Jackson, keeps 64 in flight, and looks at nothing but the id. */
    private static long bare(List<String> command) throws IOException {
        Process responder = new ProcessBuilder(command).start();
        OutputStream out = responder.getOutputStream();
        BufferedReader in = responder.inputReader(UTF_8);
        Set<Long> pending = new HashSet<>();
        AtomicLong ids = new AtomicLong();
        try {
            return rate(() -> {
                while (pending.size() < IN_FLIGHT) {
                    ObjectNode request = Json.object()
                            .put("jsonrpc", "2.0")
                            .put("id", ids.incrementAndGet())
                            .put("method", "tools/call");
                    request.putObject("params")
                            .put("name", "echo")
                            .putObject("arguments")
                            .put("text", "zqbcdfgh");
                    pending.add(ids.get());
                    out.write(Json.MAPPER.writeValueAsBytes(request));
                    out.write('\n');
                }
                out.flush();
                do {
                    pending.remove(
                            Json.MAPPER.readTree(in.readLine()).path("id").asLong());
                } while (in.ready());
                return (long) IN_FLIGHT - pending.size();
            });
        } finally {
            responder.destroy();
        }
    }
}
