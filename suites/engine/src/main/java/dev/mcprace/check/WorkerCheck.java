package dev.mcprace.check;

import dev.mcprace.history.Exchange;
import java.util.List;
import java.util.stream.Stream;

/** A session that has ended stays ended. One that is known, unknown and known again lives in only one of several workers. */
final class WorkerCheck implements Check.OfFrames {
    private static final int OK = 200;
    private static final int NOT_FOUND = 404;

    @Override
    public Stream<Suspicion> inspect(Evidence evidence) {
        List<Exchange> all = evidence.ledger().exchanges();
        return all.stream()
                .filter(lost -> lost.status() == NOT_FOUND && hasOneSession(lost.connection(), evidence))
                .flatMap(lost -> {
                    List<Exchange> served = all.stream()
                            .filter(call -> call.status() == OK
                                    && call.connection() == lost.connection()
                                    && call.request()
                                            .method()
                                            .equals(lost.request().method())
                                    && call.request()
                                            .params()
                                            .equals(lost.request().params()))
                            .toList();
                    return served.stream()
                            .filter(call -> call.endedAt() < lost.sentAt())
                            .limit(1)
                            .flatMap(before -> served.stream()
                                    .filter(call -> call.sentAt() > lost.endedAt())
                                    .limit(1)
                                    .map(after -> Suspicion.of(
                                            Rule.LOST_BETWEEN_WORKERS,
                                            Proof.FRAMES,
                                            "Sessions are lost between workers: one session was served, then unknown (HTTP 404), and then served again.",
                                            lost,
                                            before,
                                            after)));
                })
                .limit(1);
    }

    private static boolean hasOneSession(int connection, Evidence evidence) {
        return !evidence.scenario().disturbs()
                && !evidence.ledger().connection(connection).revision().stateless();
    }
}
