package dev.mcprace.run;

import dev.mcprace.history.Transport;
import dev.mcprace.model.Endpoint;
import dev.mcprace.model.StateFacts;

/**
 * How to reach and renew a server, as far as that has been learned.
 *
 * @param probeMethod the request that asks for a sign of life
 * @param manySessions whether a new session needs no new process
 * @param restoresFiles whether putting its files back resets it, which spares a restart
 */
public record Access(Transport transport, String probeMethod, boolean manySessions, boolean restoresFiles) {
    public static Access over(Transport transport) {
        return new Access(transport, "ping", false, false);
    }

    public static Access to(Endpoint endpoint, StateFacts.Reset reset) {
        return new Access(
                endpoint.transport(),
                endpoint.probeMethod(),
                endpoint.manyClients(),
                reset == StateFacts.Reset.RESTORE);
    }
}
