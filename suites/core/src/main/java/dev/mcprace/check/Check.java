package dev.mcprace.check;

import java.util.stream.Stream;

/** Looks for one kind of fault. */
interface Check {
    Stream<Suspicion> inspect(Evidence evidence);
}
