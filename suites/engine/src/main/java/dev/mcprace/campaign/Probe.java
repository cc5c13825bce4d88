package dev.mcprace.campaign;

import dev.mcprace.base.Text;
import dev.mcprace.check.Evidence;
import dev.mcprace.confirm.Trial;
import dev.mcprace.history.Exchange;
import dev.mcprace.scenario.Call;
import dev.mcprace.scenario.Scenario;
import dev.mcprace.scenario.Step;
import dev.mcprace.wire.Revision;
import dev.mcprace.workload.Generator;
import dev.mcprace.workload.UserScenarios;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** A generator, whose duty is done when enough of its scenarios have reached their condition and been judged. */
final class Probe implements Source {
    /** Attempts at one try, after which it is given up. */
    private static final int MOST_ATTEMPTS = 4;

    private final Generator generator;
    private final List<String> names;
    private final Duties duties;
    private final Shard shard;
    private long turn;
    private int failedAttempts;
    private boolean impossible;

    Probe(String workload, Generator generator, Revision revision, Duties duties, Shard shard) {
        this.generator = generator;
        this.names = List.of(workload, generator.name() + " in " + revision);
        this.duties = duties;
        this.shard = shard;
        if (generator.tries() > 0) {
            duties.add(Duty.of(Duty.Kind.PROBE, names, generator.tries()));
        }
        this.turn = duty().map(Duty::done).orElse(0);
    }

    private Optional<Duty> duty() {
        return duties.find(Duty.Kind.PROBE, names);
    }

    private void change(UnaryOperator<Duty> change) {
        duties.change(Duty.Kind.PROBE, names, change);
    }

    @Override
    public String workload() {
        return names.get(0);
    }

    @Override
    public String shape() {
        return generator.name();
    }

    @Override
    public int openDuties() {
        return triesLeft() > 0 ? 1 : 0;
    }

    @Override
    public long triesLeft() {
        return duty().filter(duty -> duty.obstacle() == Duty.Obstacle.TIME)
                .map(duty -> duty.triesLeft(shard))
                .orElse(0);
    }

    @Override
    public boolean untried() {
        return turn == 0 && failedAttempts == 0;
    }

    @Override
    public boolean endless() {
        return !impossible;
    }

    @Override
    public Scenario plan(long seed) {
        long n = shard.nth(turn);
        Scenario scenario = generator.draw(n, seed + n * MOST_ATTEMPTS + failedAttempts);
        return failedAttempts == 0 ? scenario : generator.retry().apply(scenario);
    }

    @Override
    public void ran(Trial trial, Findings.Standing standing) {
        Optional<Exchange> refused = Optional.of(trial)
                .filter(made -> workload().equals(UserScenarios.NAME)
                        && made.suspicions().isEmpty()
                        && made.complete())
                .flatMap(Probe::refusal);
        boolean judged = standing != Findings.Standing.VOID && trial.unknown().isEmpty() && refused.isEmpty();
        if (standing == Findings.Standing.FAILED) {
            // More tries could only show the same fault again.
            nextTurn(Duty::closed);
        } else if (standing == Findings.Standing.TOLERATED) {
            nextTurn(duty -> duty.tried(shard));
        } else if (judged && generator.moot().test(trial.evidence().history())) {
            nextTurn(Duty::closed);
        } else if (judged && (generator.condition().test(trial.evidence().history()) || failedAttempts > 0)) {
            // A condition that two attempts did not reach is out of reach, which the report says.
            nextTurn(duty -> duty.tried(shard));
        } else if (++failedAttempts >= MOST_ATTEMPTS) {
            nextTurn(duty -> refused.map(call -> duty.blocked(
                            Duty.Obstacle.REFUSED,
                            "in '" + generator.name() + "', " + call.subject() + " gave "
                                    + Text.clip(call.describe(), 160),
                            ""))
                    .orElseGet(() -> duty.unjudged(trial)));
        }
    }

    private void nextTurn(UnaryOperator<Duty> change) {
        change(change);
        turn++;
        failedAttempts = 0;
    }

    @Override
    public void cannotStart() {
        impossible = true;
        nextTurn(Duty::closed);
    }

    /** The user's scenario tests nothing if its set-up fails, or if every call of its race does. */
    private static Optional<Exchange> refusal(Trial trial) {
        Evidence evidence = trial.evidence();
        List<Exchange> burst = evidence.exchanges(Call.labels(trial.scenario().burst()));
        return evidence.exchanges(Call.labels(Step.calls(trial.scenario().setUp()))).stream()
                .filter(call -> call.reply()
                        .filter(evidence.profiles().hints()::isFailure)
                        .isPresent())
                .findFirst()
                .or(() -> burst.stream()
                        .findFirst()
                        .filter(first -> burst.stream().allMatch(call -> call.failed() && !call.abandoned())));
    }
}
