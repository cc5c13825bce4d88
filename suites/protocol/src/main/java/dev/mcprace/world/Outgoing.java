package dev.mcprace.world;

import dev.mcprace.wire.Frame;
import dev.mcprace.wire.Message;
import java.util.List;
import java.util.Map;

/**
 * A frame to send.
 *
 * @param calls the label of each message in the frame
 * @param delayMicros how long after the gate opens it is completed
 * @param cutAt the share of its bytes, above 0 and below 1, that go ahead of that delay; 0 for the transport's choice
 */
public record Outgoing(Frame frame, List<String> calls, Map<String, String> headers, long delayMicros, double cutAt) {
    public static Outgoing of(Message message, String call) {
        return new Outgoing(Frame.of(message), List.of(call), Map.of(), 0, 0);
    }

    public int bytesAhead(int length) {
        return Math.max(1, Math.min(length - 1, (int) (length * cutAt)));
    }
}
