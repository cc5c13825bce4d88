package dev.mcprace.learn;

import dev.mcprace.catalog.Policy;
import dev.mcprace.catalog.Tool;
import dev.mcprace.generate.Arguments;
import dev.mcprace.generate.Style;
import dev.mcprace.model.Endpoint;
import dev.mcprace.wire.MirroredHeaders;
import java.util.Optional;
import java.util.stream.Stream;

/** Why a tool is not called, or not in every way. */
public final class Obstacles {
    /** Why a tool was not tried at all, and how the reason ends for one that was not tried in every way. */
    public static final String OUT_OF_TIME = "the time ran out first; raise --time";

    public static final String SHORT_OF_TIME = "; more --time may help";

    private Obstacles() {}

    /** Whether more time may remove it. */
    public static boolean isTime(String obstacle) {
        return obstacle.equals(OUT_OF_TIME) || obstacle.endsWith(SHORT_OF_TIME);
    }

    /** Why this tool will not be called, if it will not. It needs no server. */
    public static Optional<String> of(Tool tool, Endpoint endpoint, Policy policy) {
        return policy.objection(tool)
                .or(() -> Optional.of("it can only run as a task")
                        .filter(why -> tool.taskSupport().equals("required")
                                && !endpoint.catalog().capabilities().has("tasks")))
                .or(() -> Optional.of("its x-mcp-header marks are invalid, so a client must drop it")
                        .filter(why -> endpoint.revision().stateless()
                                && endpoint.streamPerCall()
                                && !MirroredHeaders.marksAreValid(tool.inputSchema())))
                .or(() -> Optional.of("no arguments were found that its inputSchema accepts")
                        .filter(why -> Stream.of(Style.BARE, Style.SUGGESTED, Style.VARIED)
                                .allMatch(style -> Arguments.draw(tool.inputSchema(), style, false, 1)
                                        .isEmpty())));
    }
}
