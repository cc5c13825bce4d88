package dev.mcprace.check;

import dev.mcprace.artifact.Snapshot;
import dev.mcprace.compare.Comparison;
import dev.mcprace.history.Event;
import dev.mcprace.history.Exchange;
import dev.mcprace.history.History;
import dev.mcprace.history.Labels;
import dev.mcprace.history.Ledger;
import dev.mcprace.model.Profiles;
import dev.mcprace.scenario.Connections;
import dev.mcprace.scenario.Scenario;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that a check may look at. */
public record Evidence(
        Scenario scenario,
        History history,
        Ledger ledger,
        Profiles profiles,
        @Nullable Comparison comparison,
        @Nullable Snapshot files) {
    /** With the serial runs of the same calls, and the files that this run left. */
    public Evidence compared(Comparison serialRuns, @Nullable Snapshot left) {
        return new Evidence(scenario, history, ledger, profiles, serialRuns, left);
    }

    public static Evidence of(Scenario scenario, History history, Profiles profiles) {
        return new Evidence(scenario, history, Ledger.of(history, profiles), profiles, null, null);
    }

    /** What is under test. */
    public String peer() {
        return scenario.testsClient() ? "client" : "server";
    }

    /** Who is at our end of a connection, or which replica is at the other. */
    public String caller(int connection) {
        String user =
                Connections.isUsers(connection) ? ledger.connection(connection).user() : null;
        return user != null
                ? user
                : scenario.usesReplicas()
                        ? "replica " + (Connections.replicaOf(connection) + 1)
                        : (scenario.start().twoProcesses() ? "process " : "client ") + (connection + 1);
    }

    public List<Exchange> unauthorized() {
        return profiles.unauthorized(scenario, ledger);
    }

    /** The other requests that were in flight at some moment of this one's life. */
    public Stream<Exchange> neighbours(Exchange exchange) {
        return ledger.exchanges().stream()
                .filter(other -> !other.call().equals(exchange.call()) && other.overlaps(exchange));
    }

    public List<Exchange> exchanges(Collection<String> labels) {
        List<Exchange> found = new ArrayList<>(labels.size());
        labels.forEach(label -> ledger.find(label).ifPresent(found::add));
        return found;
    }

    /** The tools or methods of these calls, sorted. */
    public List<String> subjects(Collection<String> labels) {
        return exchanges(labels).stream()
                .filter(exchange -> !Labels.isOurs(exchange.call()))
                .map(Exchange::subject)
                .distinct()
                .sorted()
                .toList();
    }

    /** The text with this run's scratch folder written as {dir}. */
    public String portable(String text) {
        return history.all(Event.Began.class)
                .findFirst()
                .map(began -> text.replace(began.dir(), "{dir}"))
                .orElse(text);
    }
}
