package dev.mcprace.serve;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.SetupException;
import dev.mcprace.history.Action;
import dev.mcprace.history.Transport;
import dev.mcprace.wire.Frame;
import dev.mcprace.world.Recorder;
import java.io.IOException;
import java.util.List;
import java.util.OptionalInt;

/** Where a client reaches us. What it sends arrives as events, whose stream says where the reply goes. Nothing here blocks. */
public interface Front extends AutoCloseable {
    /** Takes the frames that the client sends. */
    interface Listener {
        void received(int stream, Frame frame);
    }

    static Front open(Transport transport, Listener listener) {
        try {
            return transport == Transport.STDIO
                    ? new StdioFront(listener)
                    : new HttpFront(transport == Transport.SSE, listener);
        } catch (IOException e) {
            throw new SetupException("cannot listen on loopback: " + SetupException.reason(e), e);
        }
    }

    /** From now on a client needs an OAuth token. Its refreshes are recorded. */
    default void protect(Recorder recorder) {}

    /** The fields of a driver's {@code connect} that lead here. */
    ObjectNode address();

    /** Writes the frames at once; if {@code split}, with a pause inside their last character that is not ASCII. */
    void write(int stream, List<Frame> frames, boolean split);

    /** Ends a request's stream, where it has one of its own. */
    void finish(int stream);

    /** The stream for messages that belong to no call. */
    OptionalInt standalone();

    void perform(Action action);

    /** Whether the client has begun to send something that a stall keeps us from reading. */
    boolean holdsUpClient();

    /** Whether all that was written has left us. */
    boolean drained();

    @Override
    void close();
}
