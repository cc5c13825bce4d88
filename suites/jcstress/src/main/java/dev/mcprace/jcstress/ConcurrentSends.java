package dev.mcprace.jcstress;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Json;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** Two threads send at once. Neither frame is lost, refused or interleaved. */
@JCStressTest
@Outcome(id = Subject.ACCEPTED, expect = Expect.ACCEPTABLE)
@Outcome(id = "[^,]*, " + ConcurrentSends.LATE, expect = Expect.ACCEPTABLE_INTERESTING)
@Outcome(expect = Expect.FORBIDDEN)
@State
public class ConcurrentSends {
    static final String LATE = "a send was refused after 100 ms of retries";
    private static final String REFUSED = "a send was refused";
    private static final long RETRYING_NANOS = 95_000_000;

    private final Subject<Adapter.Sends> subject = new Subject<>(Adapter.Sends.class);
    private final List<String> frames = List.of(Subject.request(subject.id), Subject.request(subject.id + 1));
    private final String[] fates = {Subject.OK, Subject.OK};

    @Actor
    public void first() {
        subject.meet();
        send(0);
    }

    @Actor
    public void second() {
        subject.meet();
        send(1);
    }

    private void send(int which) {
        long began = System.nanoTime();
        if (!subject.adapter.send(frames.get(which))) {
            fates[which] = refusal(System.nanoTime() - began);
        }
    }

    static String refusal(long afterNanos) {
        return afterNanos < RETRYING_NANOS ? REFUSED : LATE;
    }

    @Arbiter
    public void judge(LL_Result result) {
        List<JsonNode> accepted = IntStream.range(0, 2)
                .filter(which -> fates[which].equals(Subject.OK))
                .mapToObj(which -> Json.parse(frames.get(which)))
                .toList();
        List<JsonNode> written =
                subject.wire.lines(accepted.size()).stream().map(Json::parse).toList();
        String outcome = written.stream().anyMatch(JsonNode::isMissingNode)
                ? "two frames were interleaved"
                : !written.containsAll(accepted)
                        ? "an accepted frame was lost"
                        : Stream.of(REFUSED, LATE)
                                .filter(List.of(fates)::contains)
                                .findFirst()
                                .orElse(Subject.OK);
        subject.conclude(result, outcome);
    }
}
