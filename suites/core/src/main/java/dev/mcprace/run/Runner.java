package dev.mcprace.run;

import dev.mcprace.catalog.Profiles;
import dev.mcprace.history.Transport;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.world.TargetSpec;
import dev.mcprace.world.World;

/** Runs scenarios against whatever is under test. */
public interface Runner extends AutoCloseable {
    World world();

    TargetSpec spec();

    Transport transport();

    Run run(Scenario scenario, Profiles profiles, Patience patience);

    default void renewSessions() {}

    default void careful(boolean wanted) {}

    @Override
    void close();
}
