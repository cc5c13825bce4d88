package dev.mcprace.jcstress;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** A reply crosses a cancellation, and the caller is told exactly once. */
@JCStressTest
@Outcome(id = Subject.ACCEPTED, expect = Expect.ACCEPTABLE)
@Outcome(expect = Expect.FORBIDDEN)
@State
public class ReplyAgainstCancel {
    private final Subject<Adapter.Calls> subject = new Subject<>(Adapter.Calls.class);
    private final String reply = subject.reply();

    public ReplyAgainstCancel() {
        subject.adapter.call(subject.id, Subject.request(subject.id));
    }

    @Actor
    public void reader() {
        subject.meet();
        subject.adapter.receive(reply);
    }

    @Actor
    public void caller() {
        subject.meet();
        subject.adapter.cancel(subject.id);
    }

    @Arbiter
    public void judge(LL_Result result) {
        subject.conclude(result, subject.judge(subject.adapter.told(subject.id), true));
    }
}
