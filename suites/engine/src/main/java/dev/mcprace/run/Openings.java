package dev.mcprace.run;

import com.fasterxml.jackson.databind.node.MissingNode;
import dev.mcprace.history.Labels;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.world.Outgoing;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Handshakes that are raced: requests go in the same write as {@code initialize} or {@code initialized}. */
final class Openings {
    private Openings() {}

    /** The connections whose handshake the scenario does itself, or leaves out. */
    static Set<Integer> ownedBy(Scenario scenario) {
        return scenario.steps().stream()
                .flatMap(step -> step instanceof Step.Send send
                        ? send.calls().stream()
                                .filter(call -> send.lead() != Step.Lead.NONE
                                        || call.method().equals("initialize"))
                                .map(Call::connection)
                        : Stream.empty())
                .collect(Collectors.toSet());
    }

    static void send(Step.Send send, Handshake handshake, Connection connection, Sender sender) {
        Outgoing hello = connection.frame(
                Handshake.hello(connection), Labels.handshake(connection.number), MissingNode.getInstance(), 0, 0);
        List<Outgoing> ahead = new ArrayList<>();
        if (send.lead() == Step.Lead.INITIALIZE) {
            ahead.add(hello);
        } else {
            connection.send(hello);
            handshake.awaitGreeting(connection);
        }
        if (!connection.revision.stateless()) {
            ahead.add(Outgoing.of(Handshake.initialized(), Handshake.INITIALIZED));
        }
        sender.send(send, ahead);
        handshake.awaitGreeting(connection);
        if (!connection.revision.stateless()) {
            handshake.finish(connection);
        }
    }
}
