package dev.mcprace.world;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;

/** Keeps one run from changing the files that were there before it, outside {@code {dir}}. */
public interface Guard extends AutoCloseable {
    /** The first look saw too little to object or not. The next target that is watched will show enough. */
    final class LookAgain extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    /** A target for the run itself, in which the hooks refuse such a change. */
    Target target(TargetSpec spec);

    /**
     * A target for the first look, which must be sent no write.
     *
     * @param traced whether to record the files that it opens, which not every program can start under
     */
    Target watched(TargetSpec spec, boolean traced);

    /**
     * Why no write may be sent, judged while the watched server is still up.
     *
     * @param shown what its reads have returned
     * @param ownWords what it says whatever its data, such as its list of tools
     * @throws LookAgain at most once
     */
    Optional<String> objection(List<JsonNode> shown, String ownWords);

    /** Why the run must stop, once the server has changed such a file or tried to. */
    Optional<String> breach();

    @Override
    void close();
}
