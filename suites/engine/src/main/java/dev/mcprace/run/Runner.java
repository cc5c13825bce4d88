package dev.mcprace.run;

import dev.mcprace.history.Transport;
import dev.mcprace.model.Profiles;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.world.Deadline;
import dev.mcprace.world.TargetSpec;
import dev.mcprace.world.World;
import java.util.Optional;
import java.util.function.Supplier;

/** Runs scenarios against whatever is under test. */
public interface Runner extends AutoCloseable {
    World world();

    TargetSpec spec();

    /** Whether a hook is in the server. */
    default boolean hooked() {
        return false;
    }

    Transport transport();

    /** All that it has cost so far. */
    Cost spent();

    /** How long a new process takes to answer; 0 where there is none to start. */
    default long startMillis() {
        return 0;
    }

    /** Whether a new server is a fork or a reload, where a scenario allows that. */
    default boolean resetsCheaply() {
        return false;
    }

    /** Does this work on servers that had a cold start. */
    default <T> T cold(Supplier<T> work) {
        return work.get();
    }

    /** No wait lasts beyond this. */
    void endAt(Deadline deadline);

    Run run(Scenario scenario, Profiles profiles, Mode mode);

    /** The next scenario gets a process that no earlier one has touched, or else the user's reset, if there is either. */
    void renewProcess();

    /** The last run with its aftermath, if the server has exited since that run ended. */
    default Optional<Run> lateExit(Profiles profiles) {
        return Optional.empty();
    }

    @Override
    void close();
}
