package dev.mcprace.run;

import dev.mcprace.base.SetupException;
import dev.mcprace.history.Transport;
import dev.mcprace.model.Endpoint;
import dev.mcprace.wire.Revision;
import dev.mcprace.world.TargetSpec;
import java.util.function.Consumer;

/** A client under test, which a driver makes call. It is always a real process. */
public interface DrivenClient extends Runner {
    interface Factory {
        DrivenClient open(TargetSpec driver, Transport transport, Timeouts timeouts, Consumer<Run> listener);
    }

    /** The driver is sound, but its client would not talk to us in this revision. */
    final class Refused extends SetupException {
        private static final long serialVersionUID = 1L;

        public Refused(SetupException cause) {
            super(String.valueOf(cause.getMessage()), cause);
        }
    }

    /** Connects a new client, and tells what it turned out to speak. */
    Endpoint greet(Revision newest);
}
