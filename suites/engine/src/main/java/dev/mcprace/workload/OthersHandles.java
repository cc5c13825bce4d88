package dev.mcprace.workload;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.history.Action;
import dev.mcprace.history.Exchange;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Observers;
import dev.mcprace.model.ServerModel;
import dev.mcprace.model.StateFacts;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The second user presents what the first was given: a task's id, a record's, or the state of a round. */
record OthersHandles(ServerModel model) {

    Scenario task(List<User> users, CallTemplate template) {
        List<Call> own = users.get(0).plan(template);
        Call start = own.get(own.size() - 1);
        boolean stateless = model.endpoint().revision().stateless();
        int other = users.get(1).connection();
        List<Call> asks = new ArrayList<>();
        for (String method : List.of("tasks/get", stateless ? "tasks/update" : "tasks/result", "tasks/cancel")) {
            ObjectNode params = Json.object("taskId", "no-such-task");
            if (method.equals("tasks/update")) {
                params.putObject("inputResponses");
            }
            if (start.params().has("_meta")) {
                params.set("_meta", start.params().path("_meta"));
            }
            if (stateless && !method.equals("tasks/get")) {
                // These have an empty reply, which some servers give for any id. This control tells.
                asks.add(Call.plain(method + " of none", other, method, params));
            }
            asks.add(new Call(
                    method,
                    other,
                    null,
                    method,
                    params,
                    Map.of("/taskId", new Call.Reference(start.label(), stateless ? "/taskId" : "/task/taskId")),
                    Call.Solo.HARMLESS));
        }
        if (model.endpoint().catalog().capabilities().path("tasks").has("list") && !stateless) {
            asks.add(0, Call.plain("tasks/list", other, "tasks/list", Json.object()));
        }
        return User.scenario(model, Step.inTurn(own), Step.inTurn(asks), List.of());
    }

    /** The calls that name a record which another call has made. None, if no list could show whose that is. */
    List<CallTemplate> namingRecords() {
        StateFacts state = model.state();
        return Stream.concat(state.readers().stream(), state.writers().stream())
                .filter(template -> template.method().equals("tools/call")
                        && template.accepted()
                        && template.linked()
                        && template.sources().values().stream()
                                .anyMatch(source -> source.template().solo().writes())
                        && !lists().isEmpty())
                .toList();
    }

    private List<CallTemplate> lists() {
        return model.state().readers().stream()
                .filter(reader -> reader.keyless() && !reader.method().equals(Exchange.OPERATION))
                .toList();
    }

    Scenario record(List<User> users, CallTemplate template) {
        User owner = users.get(0);
        List<Call> own = owner.plan(template);
        List<Call> making = own.subList(0, own.size() - 1);
        Call naming = own.get(own.size() - 1).on(users.get(1).connection());
        List<Call> looks = owner.looks(model.state().readers(), making, model.tools());
        List<Step> setUp = StateScenarios.settled(making, model.state());
        setUp.addAll(Observers.steps(looks, "-", false));
        setUp.addAll(Step.inTurn(users.get(1).looks(lists(), making, model.tools())));
        List<Step> observation = new ArrayList<>();
        if (naming.solo().writes()) {
            observation.add(new Step.Settle(model.state().settleMillis()));
            observation.addAll(Step.inTurn(looks));
        }
        return User.scenario(
                model,
                setUp,
                List.of(new Step.Act(Action.OTHERS_RECORD, naming.connection()), Step.Send.of(naming)),
                observation);
    }

    /** Only a marker shows whose call went on. */
    List<CallTemplate> asking() {
        return ServerRequests.asking(model).stream()
                .filter(template -> model.endpoint().revision().stateless()
                        && template.ordinary()
                        && template.solo().reflects())
                .toList();
    }

    Scenario round(List<User> users, CallTemplate template) {
        List<Call> before = new ArrayList<>();
        List<Call> asking = new ArrayList<>();
        for (User user : users) {
            List<Call> own = user.plan(template);
            before.addAll(own.subList(0, own.size() - 1));
            asking.add(own.get(own.size() - 1));
        }
        return ServerRequests.answeringLate(
                User.scenario(model, Step.inTurn(before), List.of(Step.Send.together(asking)), List.of()),
                Step.Manner.WITH_OTHERS_STATE);
    }
}
