package dev.mcprace.junit;

/** Points a race at a Testcontainers container that the test has started. Only this class needs Testcontainers. */
public final class StartedContainer {
    private StartedContainer() {}

    /** The container is the test's own, so its host and its state count as allowed; writes still need {@link McpRace#allowWrites}. */
    public static McpRace target(
            McpRace race, org.testcontainers.containers.ContainerState container, int port, String path) {
        return race.url("http://" + container.getHost() + ":" + container.getMappedPort(port) + path)
                .allowRemote()
                .allowRealState();
    }
}
