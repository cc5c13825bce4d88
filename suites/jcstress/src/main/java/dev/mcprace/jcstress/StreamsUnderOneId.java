package dev.mcprace.jcstress;

import dev.mcprace.base.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.Expect;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** Two requests with one id register their streams at once. Each is refused, or gets its own reply. */
@JCStressTest
@Outcome(id = Subject.ACCEPTED, expect = Expect.ACCEPTABLE)
@Outcome(expect = Expect.FORBIDDEN)
@State
public class StreamsUnderOneId {
    private final Subject<Adapter.RoutesReplies> subject = new Subject<>(Adapter.RoutesReplies.class);
    private final List<List<String>> streams = List.of(new ArrayList<>(), new ArrayList<>());
    private Optional<Consumer<String>> first = Optional.empty();
    private Optional<Consumer<String>> second = Optional.empty();

    @Actor
    public void first() {
        subject.meet();
        first = subject.adapter.register(subject.id, streams.get(0)::add);
    }

    @Actor
    public void second() {
        subject.meet();
        second = subject.adapter.register(subject.id, streams.get(1)::add);
    }

    @Arbiter
    public void judge(LL_Result result) {
        List<Optional<Consumer<String>>> handlers = List.of(first, second);
        List<String> replies = Stream.of("-a", "-b")
                .map(suffix -> subject.reply().replace("\"}}", suffix + "\"}}"))
                .toList();
        IntStream.range(0, 2).forEach(i -> handlers.get(i).ifPresent(handler -> handler.accept(replies.get(i))));
        boolean own = IntStream.range(0, 2)
                .allMatch(i -> streams.get(i).stream()
                        .map(Json::parse)
                        .toList()
                        .equals(handlers.get(i).map(accepted -> Json.parse(replies.get(i))).stream()
                                .toList()));
        subject.conclude(result, own ? Subject.OK : "a reply was lost or went to the other stream");
    }
}
