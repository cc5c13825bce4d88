package dev.mcprace.run;

import dev.mcprace.artifact.Samples;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import dev.mcprace.scenario.ProcessHistory;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.world.CheapResets;
import dev.mcprace.world.Instance;
import dev.mcprace.world.Target;
import dev.mcprace.world.TargetSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The life of a target under a runner: its current process, any second one on the same folder, and its state. */
final class Processes {
    final Target target;
    private final TargetSpec spec;
    private final List<Instance> sharingFolder = new ArrayList<>();
    private @Nullable Instance owner;
    private @Nullable Instance current;
    private final Map<Integer, Instance> replicas = new TreeMap<>();
    private @Nullable BooleanSupplier startingState;
    private long calls;

    /** The calls, the sleep and the cheap resets of all of its processes. */
    Cost spent = Cost.NONE;

    private ProcessHistory history = ProcessHistory.NONE;

    /** Whether the user's set-up calls have been made, and so whether any tool has been called. */
    boolean setUp;

    /** Whether a tool was called beside a handshake, and so ahead of the set-up. Even a read may have left something. */
    boolean calledEarly;
    /** Whether it must not serve another scenario. */
    boolean spoiled;

    /** Whether the current process came of a cheap reset. */
    boolean cheap;

    /** How many have been retired, which tells one from the next. */
    long retired;

    Processes(Target target, TargetSpec spec) {
        this.target = target;
        this.spec = spec;
    }

    Optional<Instance> running() {
        return Optional.ofNullable(current);
    }

    Instance current() {
        if (current == null) {
            owner = target.fresh();
            current = owner;
        }
        return current;
    }

    /** While none is running. If that fails, the next is a cold start. */
    void startCheaply(CheapResets resets) {
        owner = resets.next().orElse(null);
        current = owner;
        cheap = owner != null;
        spent = cheap ? spent.plus(Cost.CHEAP_RESET) : spent;
    }

    Instance second() {
        Instance second = target.beside(current());
        sharingFolder.add(second);
        spoiled = true;
        return second;
    }

    /** 0 is the current process. The others share its state, and stay up for as long as it does. */
    Instance replica(int number) {
        return number == 0 ? current() : replicas.computeIfAbsent(number, key -> target.beside(current()));
    }

    boolean alive() {
        return current().alive() && replicas.values().stream().allMatch(Instance::alive);
    }

    void dismissReplicas() {
        replicas.values().forEach(Instance::close);
        replicas.clear();
    }

    /** Counts a scenario that began at this moment of the process's own history. */
    Run.Age aged(Scenario scenario, int moreCalls, long beganNanos) {
        calls += moreCalls;
        Run.Age age = new Run.Age(calls, beganNanos / 1_000_000, history);
        history = history.then(scenario);
        return age;
    }

    /** Stops the server as a client would, and starts it again on what it left. */
    void relaunch(Runnable hangUp) {
        current().expectExit();
        hangUp.run();
        current().awaitExit(spec.url() == null ? 300 : 0);
        current().stop();
        current = second();
    }

    /** Puts each sample that its calls name into the folder, in place of what earlier calls have made of it. */
    void putSamples(Scenario scenario) {
        if (spec.hasFolder()) {
            scenario.samples().forEach(name -> current().store().put(name, Samples.files(name)));
        }
    }

    void rememberState() {
        startingState = spec.hasStore() && spec.container() == null && !calledEarly
                ? current().store().checkpoint()
                : null;
    }

    /** Puts the starting files and rows back under the running server. False if that cannot be done. */
    boolean restoreState() {
        boolean restored = startingState != null && startingState.getAsBoolean();
        spent = restored ? spent.plus(Cost.CHEAP_RESET) : spent;
        return restored;
    }

    void reset(String command, Duration startTimeout) {
        current().awaitListening(startTimeout);
        Instance.Finished finished = current().run(current().fill(command));
        if (finished.code() != 0) {
            throw new SetupException(
                    "the reset command exited with code " + finished.code() + ": " + Text.clip(finished.output(), 300));
        }
        setUp = false;
    }

    void retire() {
        dismissReplicas();
        sharingFolder.forEach(Instance::close);
        sharingFolder.clear();
        if (owner != null) {
            target.retire(owner);
        }
        retired++;
        cheap = false;
        owner = null;
        current = null;
        startingState = null;
        calls = 0;
        history = ProcessHistory.NONE;
        setUp = false;
        calledEarly = false;
    }
}
