package dev.mcprace.jcstress;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** Two threads take an id at once, and get different ones. */
@JCStressTest
@Outcome(id = Subject.ACCEPTED, expect = Expect.ACCEPTABLE)
@Outcome(expect = Expect.FORBIDDEN)
@State
public class IdAllocation {
    private final Subject<Adapter.AllocatesIds> subject = new Subject<>(Adapter.AllocatesIds.class);
    private final Object[] ids = new Object[2];

    @Actor
    public void first() {
        subject.meet();
        ids[0] = subject.adapter.nextId();
    }

    @Actor
    public void second() {
        subject.meet();
        ids[1] = subject.adapter.nextId();
    }

    @Arbiter
    public void judge(LL_Result result) {
        subject.conclude(result, ids[0].equals(ids[1]) ? "two calls got the same id" : Subject.OK);
    }
}
