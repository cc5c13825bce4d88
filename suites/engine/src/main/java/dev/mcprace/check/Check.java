package dev.mcprace.check;

import java.util.stream.Stream;

/** Looks for one kind of fault. */
interface Check {
    Judgement judge(Evidence evidence);

    /** One whose evidence is the frames themselves, so that it can always tell. */
    interface OfFrames extends Check {
        Stream<Suspicion> inspect(Evidence evidence);

        @Override
        default Judgement judge(Evidence evidence) {
            return Judgement.of(inspect(evidence));
        }
    }
}
