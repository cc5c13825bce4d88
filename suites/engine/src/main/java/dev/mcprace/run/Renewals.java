package dev.mcprace.run;

import dev.mcprace.base.SetupException;
import dev.mcprace.history.Action;
import dev.mcprace.model.Profiles;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.world.CheapResets;
import dev.mcprace.world.TargetSpec;

/** Decides whether a new server may come of a cheap reset, and ends cheap resets when one has kept something. */
final class Renewals {
    static final String KEPT_STATE = "state that a fork or a reload does not clear";

    private static final long QUICK_RESET_MILLIS = 400;

    /** In a row. The first two load what the later ones find loaded. */
    private static final int MOST_SLOW_RESETS = 4;

    /** Runs a scenario on a new server, and ends that. */
    interface Alone {
        Run run(Scenario scenario, Profiles profiles, boolean cheaply);
    }

    final CheapResets resets;

    /** Whether a cheap server has ever completed a handshake. */
    boolean opened;

    private final TargetSpec spec;
    private final CheapResetProof proof = new CheapResetProof();
    private final LeakWatch leaks = new LeakWatch();
    private Profiles profiles = Profiles.NONE;
    private int slowResets;
    private boolean proved;
    private boolean wroteElsewhere;

    Renewals(CheapResets resets, TargetSpec spec) {
        this.resets = resets;
        this.spec = spec;
    }

    /** Whether it tests the process itself: its end, its pipes, what it holds, or what a new one knows from elsewhere. */
    boolean needsColdStart(Scenario scenario) {
        return scenario.usesReplicas()
                || scenario.steps().stream().anyMatch(this::touchesProcess)
                || (scenario.start().cold()
                        && !scenario.writes()
                        && !scenario.calls().isEmpty()
                        && scenario.alreadySerial()
                        && Openings.ownedBy(scenario).isEmpty());
    }

    private boolean touchesProcess(Step step) {
        return step.needsLaunch()
                || step instanceof Step.Restart
                || (step instanceof Step.Act act
                        && !resets.ownPipes()
                        && (act.action() == Action.CLOSE_INPUT || act.action() == Action.CLOSE_OUTPUT));
    }

    /**
     * A server that is forked early, or is one bundle, may repeat much of its start in each reset. Cold starts are then
     * better, since they are made ahead and races share them.
     */
    void opened(long millis, long startMillis) {
        opened = true;
        slowResets = millis > Math.max(QUICK_RESET_MILLIS, startMillis / 3) ? slowResets + 1 : 0;
    }

    /** Whether the cold starts that cheap resets are compared with are still to come. */
    boolean awaitsProof() {
        return resets.possible() && !proved && spec.isolated();
    }

    /** Whether cheap resets have been proved with a write of this tool. */
    boolean provedWith(String tool) {
        return resets.possible() && proved && proof.covers(tool);
    }

    /**
     * Whether the next server may be a cheap one, asked while none is up. Once a write has worked, that takes a proof.
     */
    boolean allowCheap(Alone runner) {
        // The proof repeats writes, which is for throwaway state only.
        if (wroteElsewhere || slowResets >= MOST_SLOW_RESETS) {
            resets.giveUp("");
        }
        if (resets.possible() && !proved && proof.hasWrite()) {
            proved = true;
            try {
                if (!proof.holds(
                        scenario -> runner.run(scenario, profiles, true),
                        scenario -> runner.run(scenario, profiles, false),
                        profiles.hints())) {
                    resets.giveUp(KEPT_STATE);
                }
            } catch (SetupException e) {
                // If a cold start fails too, the next scenario will say so.
                resets.giveUp("");
            }
        }
        return resets.possible();
    }

    /**
     * Notes a run, and tells whether it showed a marker that only an earlier server was sent.
     *
     * @param server the number of its server
     * @param setUp whether that has been sent the user's set-up calls, which count as writes
     */
    boolean remembers(Run run, Profiles itsProfiles, long server, boolean setUp) {
        if (!resets.possible()) {
            return false;
        }
        profiles = itsProfiles;
        boolean written = setUp && !spec.setup().calls().isEmpty();
        wroteElsewhere |= !spec.isolated() && (written || run.scenario().writes());
        if (!proved) {
            proof.note(run, written);
        }
        try {
            leaks.inspect(run, Long.toString(server));
            return false;
        } catch (LeakWatch.Leak leak) {
            return true;
        }
    }
}
