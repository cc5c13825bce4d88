package dev.mcprace.model;

import dev.mcprace.catalog.Catalog;
import dev.mcprace.history.Transport;
import dev.mcprace.wire.Revision;

/**
 * One revision in which a server is tested, and what can be done to it there.
 *
 * @param sessions whether the server keeps a session for each connection
 * @param manyClients whether several connections can be open at once
 * @param launched whether we started the server, and so can restart and signal it
 * @param hooked whether it runs on Node.js or Python with our hook inside
 * @param probeMethod the request that asks for a sign of life
 * @param batches whether it answers JSON-RPC batch arrays
 * @param onlyBatches whether this revision is visited for its batch arrays alone
 * @param users how many identities we have
 * @param expiringToken whether we can let a token that it holds expire
 */
public record Endpoint(
        Revision revision,
        Transport transport,
        Catalog catalog,
        boolean sessions,
        boolean manyClients,
        boolean launched,
        boolean freezable,
        boolean hooked,
        String probeMethod,
        boolean batches,
        boolean onlyBatches,
        int socketBytes,
        int users,
        int replicas,
        boolean expiringToken) {
    /** Whether a connection that a scenario has used up can be replaced. */
    public boolean renewable() {
        return manyClients || launched;
    }

    public boolean streamPerCall() {
        return transport == Transport.HTTP;
    }
}
