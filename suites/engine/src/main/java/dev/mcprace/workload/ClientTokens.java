package dev.mcprace.workload;

import dev.mcprace.history.Action;
import dev.mcprace.model.ServerModel;
import dev.mcprace.scenario.Step;
import java.util.List;

/** We play a protected server whose token expires just as several calls are made. */
final class ClientTokens implements Workload {
    /** Past the lifetime that our tokens state. */
    private static final long AGEING_MILLIS = 1200;

    @Override
    public String name() {
        return Identities.NAME;
    }

    @Override
    public List<Generator> generators(ServerModel model) {
        return !model.endpoint().expiringToken()
                ? List.of()
                : List.of(Generator.of(
                        "expired token",
                        Script.any(model)
                                .map(script -> script.then(new Step.Pause(AGEING_MILLIS))
                                        .act(Action.EXPIRE_TOKEN)
                                        .send(script.echoes(4).stream()
                                                .map(call -> call.taking(300))
                                                .toList())
                                        .as(this)
                                        .starting(start -> start.cold(true)))));
    }
}
