package dev.mcprace.workload;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What we do to a client when we play its server. */
public final class ClientWorkloads {
    private static final List<Workload> ALL = List.of(
            new ClientReplies(), new ClientRequests(), new ClientPipes(), new ClientEndings(), new ClientTokens());

    private ClientWorkloads() {}

    public static List<String> suites() {
        return Stream.concat(Stream.of("all"), ALL.stream().map(Workload::name)).toList();
    }

    public static List<Workload> in(Set<String> suites) {
        Workloads.requireKnown(suites, suites());
        return ALL.stream()
                .filter(workload -> suites.isEmpty() || suites.contains("all") || suites.contains(workload.name()))
                .toList();
    }
}
