package dev.mcprace.search;

import dev.mcprace.base.SetupException;
import dev.mcprace.catalog.Policy;
import dev.mcprace.check.Severity;
import dev.mcprace.history.Transport;
import dev.mcprace.run.Timeouts;
import dev.mcprace.target.TargetSpec;
import dev.mcprace.wire.Revision;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Everything that the user decides about a run. */
public record Settings(
        TargetSpec target,
        Policy policy,
        Duration time,
        long seed,
        Set<String> suites,
        @Nullable Revision revision,
        Timeouts timeouts,
        Severity failOn,
        boolean failFast) {
    public Transport firstTransport() {
        return target.url() == null ? Transport.STDIO : Transport.HTTP;
    }

    /** Writes need state that can be thrown away, or the user's word that the real state may be written. */
    public void requireSafeWrites(boolean writing) {
        if (writing && !target.throwaway() && !policy.realState()) {
            throw new SetupException(
                    "writing needs throwaway state. Put {dir} where the server is told its data folder, as in --env 'DATA_DIR={dir}' or"
                            + " --cwd '{dir}'. To write to its real state instead, add --allow-real-state.");
        }
    }
}
