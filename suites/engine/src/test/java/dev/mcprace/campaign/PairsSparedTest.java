package dev.mcprace.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.workload.Aim;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The races that a pair is let off, and those that it is not. */
class PairsSparedTest {
    private static final Aim BURST = new Aim(Aim.Keys.ONE_RECORD, false, 0, "");

    private final Duties duties = new Duties();
    private final Map<List<String>, Pair> pairs = new LinkedHashMap<>();
    private final AtomicPairs atomic = new AtomicPairs(pairs.values(), duties, Shard.WHOLE);

    private Pair owing(String one, String other, Aim... aims) {
        Pair pair = new Pair(List.of(one, other), List.of(aims), true, true);
        duties.add(Duty.of(Duty.Kind.PAIR, pair.tools, aims.length));
        pair.owe(duties, Shard.WHOLE);
        pairs.put(pair.tools, pair);
        return pair;
    }

    private void raced(String tool, int rivals) {
        for (int rival = 0; rival <= rivals; rival++) {
            Pair pair = owing(tool, rival == 0 ? tool : "rival" + rival, BURST);
            pair.owed.clear();
            pair.done++;
        }
    }

    private int triesLeft(Pair pair) {
        return duties.find(Duty.Kind.PAIR, pair.tools).orElseThrow().triesLeft(Shard.WHOLE);
    }

    @Test
    void twoAtomicToolsAreSettledOnceEachHasMetSixRivals() {
        raced("a", 6);
        raced("b", 6);
        raced("c", 5);
        Pair proved = owing("a", "b", BURST);
        Pair early = owing("a", "c", BURST);

        atomic.settle();

        assertThat(List.of(triesLeft(proved), triesLeft(early))).containsExactly(0, 1);
    }

    @Test
    void aPairThatRaisedASuspicionOrHasAFailedToolIsStillRaced() {
        raced("a", 6);
        raced("b", 6);
        raced("c", 6);
        Pair suspected = owing("a", "b", BURST);
        Pair besideAFailure = owing("a", "c", BURST);
        suspected.inDoubt = true;
        pairs.get(List.of("c", "rival1")).failed = true;

        atomic.settle();

        assertThat(List.of(triesLeft(suspected), triesLeft(besideAFailure))).containsExactly(1, 1);
    }

    @Test
    void aToolThatYieldsAfterAllOwesItsPairsAgain() {
        raced("a", 6);
        raced("b", 6);
        Pair pair = owing("a", "b", BURST);
        atomic.settle();

        atomic.promoted("b");
        atomic.settle();

        assertThat(pair.owed).containsExactly(BURST);
        assertThat(triesLeft(pair)).isOne();
    }

    @Test
    void soItDoesThoseThatATraceHasPaidFor() {
        Pair pair = owing("a", "b", BURST);
        pair.paid(BURST, duties, Shard.WHOLE);
        atomic.traced(pair);

        atomic.promoted("b");

        assertThat(pair.traceSuffices()).isFalse();
        assertThat(triesLeft(pair)).isOne();
    }

    @Test
    void anAtomicToolIsRacedOnceAndAgainWhereATraceLeavesDoubt() {
        Aim apart = new Aim(Aim.Keys.APART, false, 0, "");
        Pair pair = owing("a", "a", BURST, apart, new Aim(Aim.Keys.BOTH, false, 0, ""));
        List<Boolean> traced = new ArrayList<>(List.of(pair.traceSuffices()));

        pair.paid(BURST, duties, Shard.WHOLE);
        traced.add(pair.traceSuffices());
        pair.inDoubt = true;
        traced.add(pair.traceSuffices());
        pair.paid(apart, duties, Shard.WHOLE);
        traced.add(pair.traceSuffices());

        assertThat(traced).containsExactly(false, true, false, true);
        assertThat(triesLeft(pair)).isOne();
    }

    @Test
    void aPointThatEightRivalsHaveMissedIsSparedUnlessOneHasReachedIt() {
        Aim never = new Aim(Aim.Keys.ONE_RECORD, false, 0, "child 1");
        Aim once = new Aim(Aim.Keys.ONE_RECORD, false, 0, "child 2");
        Pair last = owing("a", "z", never, once);
        UnreachedPoints unreached = new UnreachedPoints(pairs.values(), duties, Shard.WHOLE);
        List<Integer> left = new ArrayList<>();
        for (int rival = 0; rival < 9; rival++) {
            Pair tried = owing("a", "rival" + rival, never, once);
            unreached.note(tried, never, false);
            unreached.note(tried, once, rival == 0);
            left.add(triesLeft(last));
        }
        assertThat(left).containsExactly(2, 2, 2, 2, 2, 2, 2, 1, 1);
        assertThat(last.owed).containsExactly(once);
    }

    @Test
    void theRivalOfAFailedToolKeepsOneBurstAndItsOwnHolds() {
        Aim ownHold = new Aim(Aim.Keys.ONE_RECORD, true, 0, "timer b.js:1 1");
        Pair pair = owing(
                "a",
                "b",
                BURST,
                new Aim(Aim.Keys.ONE_RECORD, false, 1, ""),
                new Aim(Aim.Keys.ONE_RECORD, false, 0, "timer a.js:1 1"),
                ownHold);

        pair.spare("a", duties, Shard.WHOLE);

        assertThat(pair.owed).containsExactly(BURST, ownHold);
        assertThat(triesLeft(pair)).isEqualTo(2);
    }

    @Test
    void aPairSharesHoldsAgainUntilItHasSpoiledThreeMore() {
        Pair pair = owing("a", "b", BURST);
        List<Boolean> alone = new ArrayList<>();

        for (int spoiled = 0; spoiled < 5; spoiled++) {
            pair.heldAlone = true;
            pair.rejoin();
            alone.add(pair.heldAlone);
        }

        assertThat(alone).containsExactly(false, false, false, true, true);
    }
}
