package dev.mcprace.jcstress;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Joins a transport to the kit. Implement those of the nested interfaces that it has, and each brings its tests. The
 * class needs a public constructor that takes the {@link OutputStream} to which the transport writes its lines. A new
 * instance is made for every pair of racing threads, so share whatever is costly.
 */
public interface Adapter {
    /** Called when the instance has served its test. */
    default void dispose() {}

    /** Writing frames. */
    interface Sends extends Adapter {
        /** Takes one JSON-RPC message with a unique numeric id. It may be written later. False if it is refused. */
        boolean send(String frame);
    }

    /** Allocating request ids. */
    interface AllocatesIds extends Adapter {
        Object nextId();
    }

    /** The table of pending calls. */
    interface Calls extends Adapter {
        /** Registers and sends a request, and returns without waiting for its reply. */
        void call(long id, String frame);

        /** Dispatches one frame, as the reader would. */
        void receive(String frame);

        void cancel(long id);

        void close();

        /** All that the caller has been told: a reply that holds its result, or any other text for a failure. */
        List<String> told(long id);
    }

    /** The table from a request's id to the stream that its reply is due on. */
    interface RoutesReplies extends Adapter {
        /** Gives the way by which this request's handler replies, or nothing if the request is refused. */
        Optional<Consumer<String>> register(long id, Consumer<String> stream);
    }

    /** Publishing the negotiated protocol version. */
    interface Negotiates extends Adapter {
        void negotiated(String version);

        /** What the reader would decide about a batch; empty if the handshake is not over. */
        Optional<Boolean> allowsBatch();
    }
}
