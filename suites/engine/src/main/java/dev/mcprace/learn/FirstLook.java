package dev.mcprace.learn;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import dev.mcprace.catalog.Policy;
import dev.mcprace.generate.Arguments;
import dev.mcprace.generate.Style;
import dev.mcprace.history.Exchange;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Endpoint;
import dev.mcprace.model.Planner;
import dev.mcprace.model.Profiles;
import dev.mcprace.run.Mode;
import dev.mcprace.run.Runner;
import dev.mcprace.run.WaitLimit;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Step;
import dev.mcprace.world.Deadline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;

/**
 * What a fresh server already has, as far as reads show it.
 *
 * @param shown the payloads of the reads that worked
 * @param silent those that take no argument, and so may list everything, but got no reply
 */
public record FirstLook(List<JsonNode> shown, List<String> silent) {
    private static final Duration LONGEST = Duration.ofSeconds(15);
    private static final int READ_MILLIS = 500;

    public static FirstLook take(Runner runner, Endpoint endpoint, Policy policy) {
        List<JsonNode> shown = new ArrayList<>();
        List<String> silent = new ArrayList<>();
        Deadline enough = runner.world().clock().in(LONGEST);
        for (CallTemplate read : reads(endpoint, policy)) {
            boolean lists = isList(read);
            if (enough.passed() && !lists) {
                continue;
            }
            Planner planner = new Planner(0, endpoint.revision());
            Call call = planner.call(read.with(new Call.Solo(READ_MILLIS, false, false)));
            Optional<Exchange> made = runner.run(
                            planner.scenario(Learner.NAME, Step.Send.of(call)),
                            Profiles.NONE,
                            Mode.solo(lists ? WaitLimit.FULL : WaitLimit.BRIEF))
                    .ledger()
                    .find(call.label());
            made.filter(exchange -> lists && exchange.owed()).ifPresent(exchange -> silent.add(exchange.subject()));
            made.filter(Exchange::accepted)
                    .flatMap(Exchange::reply)
                    .filter(reply -> !Wording.complainsAsAWhole(reply))
                    .ifPresent(reply -> shown.add(reply.payload()));
        }
        return new FirstLook(shown, silent);
    }

    /** The reads that take no argument, and so may list everything. */
    public static List<CallTemplate> lists(Endpoint endpoint, Policy policy) {
        return reads(endpoint, policy).stream()
                .filter(FirstLook::isList)
                .map(read -> read.with(new Call.Solo(READ_MILLIS, false, false)))
                .toList();
    }

    private static boolean isList(CallTemplate read) {
        return read.callsTool() && read.params().path("arguments").isEmpty();
    }

    /** First those with the fewest arguments, which list the most. */
    private static List<CallTemplate> reads(Endpoint endpoint, Policy policy) {
        Stream<CallTemplate> resources = ProtocolCalls.drafts(endpoint, endpoint.probeMethod(), new Random(0)).stream()
                .filter(draft -> draft.method().startsWith("resources/read")
                        || (draft.method().equals("resources/list")
                                && !endpoint.catalog().resources().isEmpty()));
        Stream<CallTemplate> tools = policy.callable(endpoint.catalog().tools()).stream()
                .filter(tool -> Obstacles.of(tool, endpoint, policy).isEmpty())
                .flatMap(tool -> Arguments.draw(tool.inputSchema(), Style.BARE, true, 0).stream()
                        .map(arguments -> CallTemplate.draft(
                                "tools/call",
                                Json.object("name", tool.name(), "arguments", arguments),
                                Map.of(),
                                policy.writes(tool)))
                        // A name is all that speaks for an unmarked read, so the server's own word outranks it.
                        .filter(draft -> !policy.writes(tool)
                                || (Wording.seemsToRead(draft, policy) && !Wording.seemsToWrite(tool))));
        return Stream.concat(tools, resources)
                .sorted(Comparator.comparingInt(
                        read -> read.params().path("arguments").size()))
                .toList();
    }
}
