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

/** A generator, which owes a number of scenarios that run to their end. */
final class Probe implements Source {
    private static final int SPARE_ATTEMPTS = 3;
    private static final int TRIES_FOR_A_FAILURE = 4;

    private final Generator generator;
    private final List<String> names;
    private final Duties duties;
    private final Shard shard;
    private int unfinished;

    /** Revisions share most of their code, so all but the first owe a third. */
    Probe(String workload, Generator generator, Revision revision, boolean first, Duties duties, Shard shard) {
        this.generator = generator;
        this.names = List.of(workload, generator.name() + " in " + revision);
        this.duties = duties;
        this.shard = shard;
        if (generator.tries() > 0) {
            duties.add(Duty.of(Duty.Kind.PROBE, names, first ? generator.tries() : (generator.tries() + 2) / 3));
        }
    }

    @Override
    public Scenario plan(long n, long seed) {
        return generator.draw(n, seed);
    }

    /** A server that will not have a second process has answered that question. */
    @Override
    public void ran(Optional<Trial> trial) {
        Optional<Exchange> refused =
                trial.filter(made -> names.get(0).equals(UserScenarios.NAME)).flatMap(Probe::refusal);
        if (refused.isPresent()
                && trial.orElseThrow().suspicions().isEmpty()
                && trial.orElseThrow().finished()) {
            if (++unfinished >= generator.tries()) {
                duties.change(
                        Duty.Kind.PROBE,
                        names,
                        duty -> duty.blocked(
                                Duty.Obstacle.REFUSED,
                                "in '" + generator.name() + "', "
                                        + refused.get().subject() + " gave "
                                        + Text.clip(refused.get().describe(), 160),
                                ""));
            }
        } else if (trial.isEmpty() || trial.get().finished()) {
            duties.change(Duty.Kind.PROBE, names, duty -> duty.plus(trial.isEmpty() ? duty.needed() : 1));
        } else if (++unfinished >= generator.tries() + SPARE_ATTEMPTS) {
            duties.change(Duty.Kind.PROBE, names, duty -> duty.unjudged(trial));
        }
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

    /** It has caught something, and each further catch costs several serial runs. */
    @Override
    public void failed(Trial trial) {
        duties.change(Duty.Kind.PROBE, names, duty -> duty.plus(TRIES_FOR_A_FAILURE - 1));
    }

    @Override
    public boolean owing() {
        return duties.find(Duty.Kind.PROBE, names)
                .filter(duty -> duty.open(shard) && duty.obstacle() == Duty.Obstacle.TIME)
                .isPresent();
    }

    @Override
    public boolean endless() {
        return true;
    }
}
