package dev.mcprace.jcstress;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** The reply comes the moment that the request is on the wire, and still finds its call. */
@JCStressTest
@Outcome(id = Subject.ACCEPTED, expect = Expect.ACCEPTABLE)
@Outcome(expect = Expect.FORBIDDEN)
@State
public class RegisterAgainstReply {
    private static final int MOST_SPINS = 200;

    private final Subject<Adapter.Calls> subject = new Subject<>(Adapter.Calls.class);
    private final String request = Subject.request(subject.id);
    private final String reply = subject.reply();
    private boolean replied;

    @Actor
    public void caller() {
        subject.meet();
        subject.adapter.call(subject.id, request);
    }

    @Actor
    public void reader() {
        subject.meet();
        for (int spins = 0; spins < MOST_SPINS && !subject.wire.used(); spins++) {
            Thread.onSpinWait();
        }
        replied = subject.wire.used();
        if (replied) {
            subject.adapter.receive(reply);
        }
    }

    @Arbiter
    public void judge(LL_Result result) {
        if (!replied && !subject.wire.lines(1).isEmpty()) {
            subject.adapter.receive(reply);
        }
        subject.conclude(result, subject.judge(subject.adapter.told(subject.id), false));
    }
}
