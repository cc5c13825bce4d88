package dev.mcprace.workload;

import dev.mcprace.history.Transport;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Endpoint;
import dev.mcprace.model.ServerModel;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import net.jqwik.api.Arbitrary;

/** What a server leaves behind when a client goes, and whether a second one can start. */
final class Lifecycles implements Workload {
    private static final long QUICK_MILLIS = 20;

    @Override
    public String name() {
        return "lifecycle";
    }

    @Override
    public String requirement() {
        return "a server that mcprace launches";
    }

    @Override
    public boolean onlyWarns() {
        return true;
    }

    @Override
    public List<Generator> generators(ServerModel model) {
        Endpoint endpoint = model.endpoint();
        List<Generator> all = new ArrayList<>();
        List<CallTemplate> plain = model.where(template -> template.sources().isEmpty()
                && !template.is(CallTemplate.Trait.ASKS)
                && !template.solo().writes());
        if (!endpoint.launched() || plain.isEmpty()) {
            return all;
        }
        // Locks are taken and children are started by tools, and not by the handshake.
        Batches batches = new Batches(model, name());
        Arbitrary<Scenario> used = batches.planners()
                .map(planner -> planner.scenario(
                        name(),
                        Step.inTurn(planner.calls(CallTemplate.byTool(model.quickTools()).stream()
                                .map(own -> own.get(0))
                                .limit(12)
                                .toList()))));
        // Each needs a cold start, so they share one.
        List<Step> ends = new ArrayList<>();
        if (model.state().sharable()) {
            ends.add(new Step.StartSecond());
        }
        if (endpoint.transport() == Transport.STDIO) {
            ends.add(new Step.Leave());
        }
        if (!ends.isEmpty()) {
            all.add(once("second instance and closed input", used, ends));
        }
        if (endpoint.manyClients() && !endpoint.revision().stateless()) {
            Arbitrary<Scenario> brief = batches.of(List.of(plain.stream()
                            .min(Comparator.comparing((CallTemplate template) ->
                                            !(template.callsTool() && template.millis() < QUICK_MILLIS))
                                    .thenComparingLong(CallTemplate::millis))
                            .orElseThrow()))
                    .map(scenario -> scenario.starting(start -> start.cold(true)));
            all.add(once("ended sessions", brief, List.of(new Step.Churn(false))));
            if (endpoint.sessions() && endpoint.transport() == Transport.HTTP) {
                all.add(once("abandoned sessions", brief, List.of(new Step.Churn(true))));
            }
        }
        return all;
    }

    private static Generator once(String name, Arbitrary<Scenario> calls, List<Step> last) {
        return Generator.of(
                name,
                calls.map(scenario ->
                        scenario.around(List.of(), List.of(new Step.Await())).around(List.of(), last)));
    }
}
