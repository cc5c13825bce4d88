package dev.mcprace.jcstress;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** The peer's request has the id of a call that is just being made, and does not settle it. */
@JCStressTest
@Outcome(id = Subject.ACCEPTED, expect = Expect.ACCEPTABLE)
@Outcome(expect = Expect.FORBIDDEN)
@State
public class RequestWithPendingId {
    private final Subject<Adapter.Calls> subject = new Subject<>(Adapter.Calls.class);
    private final String request = Subject.request(subject.id);

    @Actor
    public void caller() {
        subject.meet();
        subject.adapter.call(subject.id, request);
    }

    @Actor
    public void reader() {
        subject.meet();
        subject.adapter.receive(request);
    }

    @Arbiter
    public void judge(LL_Result result) {
        subject.adapter.receive(subject.reply());
        subject.conclude(result, subject.judge(subject.adapter.told(subject.id), false));
    }
}
