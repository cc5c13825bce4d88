package dev.mcprace.wire;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;

/** How a client introduces itself: once in {@code initialize}, or in the {@code _meta} of every stateless request. */
public final class Envelope {
    /** The prefix of the protocol's own {@code _meta} keys. */
    public static final String META = "io.modelcontextprotocol/";

    public static final String TASKS = META + "tasks";
    public static final String VERSION = "0.2.0";

    private Envelope() {}

    public static ObjectNode initialize(Revision revision, JsonNode capabilities) {
        return Json.object(
                "protocolVersion", revision.toString(), "capabilities", capabilities, "clientInfo", clientInfo());
    }

    public static ObjectNode stateless(ObjectNode params, Revision revision, JsonNode capabilities) {
        ObjectNode copy = params.deepCopy();
        ObjectNode meta = copy.withObjectProperty("_meta");
        meta.put(META + "protocolVersion", revision.toString());
        meta.putIfAbsent(META + "clientCapabilities", capabilities);
        meta.set(META + "clientInfo", clientInfo());
        return copy;
    }

    /** Roots are declared only on request, because some servers replace their configured folders with them. */
    public static ObjectNode capabilities(Revision revision, boolean roots) {
        ObjectNode capabilities = Json.object("sampling", Json.object());
        if (revision.atLeast(Revision.V2025_06_18)) {
            capabilities.putObject("elicitation");
        }
        if (roots) {
            capabilities.putObject("roots");
        }
        return capabilities;
    }

    public static ObjectNode withTasks(ObjectNode capabilities) {
        return capabilities.deepCopy().set("extensions", Json.object(TASKS, Json.object()));
    }

    private static ObjectNode clientInfo() {
        return Json.object("name", "mcprace", "version", VERSION);
    }
}
