package dev.mcprace.check;

import dev.mcprace.history.Action;
import dev.mcprace.scenario.Oracle;
import dev.mcprace.scenario.Scenario;
import java.util.List;

/** Runs every check on a history, and keeps the suspicions that the traffic we sent entitles us to. */
public final class Checks {
    static final List<Check> ALL = List.of(
            new FrameCheck(),
            new DeliveryCheck(),
            new OwnershipCheck(),
            new PureReadCheck(),
            new LivenessCheck(),
            new FailureCheck(),
            new StateCheck(),
            new StaleReadCheck(),
            new ModelCheck(),
            new RecoveryCheck(),
            new SessionCheck(),
            new CancellationCheck(),
            new AnswerCheck(),
            new RedemptionCheck(),
            new ProgressCheck(),
            new LeakCheck(),
            new StreamCheck(),
            new SubscriptionCheck(),
            new TaskCheck(),
            new DetectorCheck(),
            new CrashCheck(),
            new ShutdownCheck(),
            new LifecycleCheck(),
            new IdentityCheck(),
            new SessionSettingCheck(),
            new RefreshCheck(),
            new WorkerCheck(),
            new GatewayCheck(),
            new InvariantCheck());

    private Checks() {}

    public static Judgement judge(Evidence evidence) {
        if (evidence.scenario().testsClient()) {
            return Judgement.of(ClientChecks.inspect(evidence).stream());
        }
        if (evidence.scenario().oracle() == Oracle.CRASH) {
            // A server that we killed owes no reply.
            return new CrashCheck().judge(evidence);
        }
        if (evidence.ledger().exchanges().stream()
                .anyMatch(exchange -> !exchange.id().wellTyped())) {
            return Judgement.unknown("an id was neither a text nor a whole number");
        }
        if (!evidence.unauthorized().isEmpty()) {
            return Judgement.unknown("a call was refused for its credentials");
        }
        Judgement all = ALL.stream().map(check -> check.judge(evidence)).reduce(Judgement.HOLDS, Judgement::and);
        Judgement kept =
                new Judgement(entitled(withoutSideEffects(all.suspicions(), evidence), evidence), all.unknown());
        return all.suspicions().stream()
                        .anyMatch(found -> found.severity() == Severity.ERROR && mayComeOfAnExample(found, evidence))
                ? kept.and(Judgement.unknown("a call reached an operation that the double does not model"))
                : kept;
    }

    private static List<Suspicion> entitled(List<Suspicion> found, Evidence evidence) {
        boolean repliesWentAstray = found.stream().anyMatch(Checks::explainsSilence);
        return found.stream()
                .filter(suspicion ->
                        !(repliesWentAstray && (suspicion.rule() == Rule.LOST_REPLY || suspicion.rule() == Rule.HANG)))
                .filter(suspicion -> suspicion.rule() != Rule.EXIT
                        || found.stream().noneMatch(other -> other.rule() == Rule.GO_CONCURRENT_MAP))
                .filter(suspicion -> !(suspicion.rule().is(Rule.Trait.GOES_BY_SENDING)
                        && evidence.history().did(Action.RESEND)))
                .filter(suspicion -> TrafficLegality.admits(suspicion, evidence))
                .filter(suspicion -> !mayComeOfAnExample(suspicion, evidence))
                .map(suspicion -> GatewayCheck.blamed(TrafficLegality.weigh(suspicion, evidence), evidence))
                .toList();
    }

    /** Where the double of an API gave only its example, nothing is known of the state. That operation is a gap of its own. */
    private static boolean mayComeOfAnExample(Suspicion suspicion, Evidence evidence) {
        return (suspicion.rule().family().matches("state|artifact|invariant|crash")
                        || suspicion.proof() == Proof.INFERRED)
                && !evidence.history().unmodelled().isEmpty();
    }

    /** Lost sessions and crossed users explain all else. Other users' replies were never learned, and a 401, a theft or a copied retry may rightly be met with anything. */
    private static List<Suspicion> withoutSideEffects(List<Suspicion> found, Evidence evidence) {
        Scenario scenario = evidence.scenario();
        List<Suspicion> causes = found.stream()
                .filter(suspicion -> suspicion.rule() == Rule.LOST_BETWEEN_WORKERS
                        || suspicion.rule() == Rule.REDEEMED_TWICE
                        || suspicion.rule().family().equals("identity"))
                .toList();
        if (causes.stream().anyMatch(cause -> cause.severity() == Severity.ERROR)
                || evidence.history().did(Action.EXPIRE_TOKEN)
                || evidence.history().did(Action.RETRY_TWICE)
                || (scenario.oracle() == Oracle.IDENTITIES && scenario.disturbs())) {
            return causes;
        }
        return scenario.oracle() == Oracle.IDENTITIES || scenario.oracle() == Oracle.SESSION_SETTING
                ? found.stream()
                        .filter(suspicion -> suspicion.proof() != Proof.INFERRED)
                        .toList()
                : found;
    }

    /** Whether a reply has been seen to go astray, so that its caller will wait in vain. */
    public static boolean explainsSilence(Suspicion suspicion) {
        return suspicion.rule().is(Rule.Trait.EXPLAINS_SILENCE)
                && (suspicion.rule() != Rule.WRONG_CALLER || suspicion.proof() != Proof.INFERRED);
    }
}
