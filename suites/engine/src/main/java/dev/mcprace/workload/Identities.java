package dev.mcprace.workload;

import dev.mcprace.history.Action;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Endpoint;
import dev.mcprace.model.ServerModel;
import dev.mcprace.scenario.Step;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Nothing crosses from one user to another, or from one session's settings to another's; and a token is refreshed once. */
final class Identities implements Workload {
    static final String NAME = "identity";

    private static final int REFRESHING_CALLS = 3;
    private static final int MOST_REFRESHING_TOOLS = 4;

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String requirement() {
        return "HTTP and two --identity options";
    }

    @Override
    public List<Generator> generators(ServerModel model) {
        Endpoint endpoint = model.endpoint();
        List<Generator> all = new ArrayList<>();
        if (endpoint.users() > 1 && endpoint.manyClients()) {
            all.addAll(new UserRaces(model).generators());
        }
        if (endpoint.sessions() && endpoint.manyClients()) {
            all.addAll(new SessionSettings(model).generators());
        }
        List<CallTemplate> tools = model.where(template -> template.callsTool() && template.accepted());
        if (endpoint.expiringToken() && !tools.isEmpty()) {
            all.add(Generator.inTurn(
                            "expired token",
                            turn -> Batches.inTurn(tools, turn)
                                    .flatMap(tool ->
                                            new Batches(model, NAME).of(Collections.nCopies(REFRESHING_CALLS, tool)))
                                    .map(scenario ->
                                            scenario.around(List.of(new Step.Act(Action.EXPIRE_TOKEN, 0)), List.of())))
                    .tries(Math.min(
                            MOST_REFRESHING_TOOLS, CallTemplate.byTool(tools).size() + 1)));
        }
        return all;
    }
}
