package dev.mcprace.jcstress;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** The handshake publishes 2025-03-26 while the reader decides about a batch. Once it looks over, the batch is allowed. */
@JCStressTest
@Outcome(id = Subject.ACCEPTED, expect = Expect.ACCEPTABLE)
@Outcome(expect = Expect.FORBIDDEN)
@State
public class VersionAgainstBatch {
    private final Subject<Adapter.Negotiates> subject = new Subject<>(Adapter.Negotiates.class);
    private boolean refused;

    @Actor
    public void handshake() {
        subject.meet();
        subject.adapter.negotiated("2025-03-26");
    }

    @Actor
    public void reader() {
        subject.meet();
        refused = !subject.adapter.allowsBatch().orElse(true);
    }

    @Arbiter
    public void judge(LL_Result result) {
        subject.conclude(
                result,
                refused || !subject.adapter.allowsBatch().orElse(false)
                        ? "a batch was refused after the handshake"
                        : Subject.OK);
    }
}
