package dev.mcprace.campaign;

import dev.mcprace.base.Interrupted;
import dev.mcprace.base.SetupException;
import dev.mcprace.check.Severity;
import dev.mcprace.client.ClientRunner;
import dev.mcprace.history.Transport;
import dev.mcprace.model.Endpoint;
import dev.mcprace.model.ServerModel;
import dev.mcprace.run.Patience;
import dev.mcprace.wire.Revision;
import dev.mcprace.workload.ClientWorkloads;
import dev.mcprace.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One {@code mcprace client}: each era that the client speaks gets a share of the time. */
public final class ClientCampaign {
    private static final double FIRST_ERA_SHARE = 0.65;

    private final Settings settings;

    private final ClientRunner runner;
    private final List<Workload> workloads;
    private final Search search;

    private ClientCampaign(
            Settings settings, Progress progress, ClientRunner runner, List<Workload> workloads, Stats stats) {
        this.settings = settings;

        this.runner = runner;
        this.workloads = workloads;
        this.search = new Search(settings, progress, runner, stats);
    }

    public static CampaignResult run(Settings settings, Transport transport, Progress progress) {
        List<Workload> workloads = ClientWorkloads.in(settings.suites());

        Stats stats = new Stats();
        try (ClientRunner runner = new ClientRunner(
                settings.target(), transport, settings.timeouts(), run -> stats.add(run.scenario(), run.ledger()))) {
            long began = runner.world().clock().nanos();
            progress.status("starting the driver", stats, 0);
            List<Endpoint> endpoints = endpoints(runner, settings.revision());
            return new ClientCampaign(settings, progress, runner, workloads, stats).conduct(endpoints, began);
        }
    }

    private static List<Endpoint> endpoints(ClientRunner runner, @Nullable Revision pinned) {
        List<Revision> eras = pinned != null
                ? List.of(pinned)
                : runner.transport() == Transport.SSE
                        ? List.of(Revision.V2025_11_25)
                        : List.of(Revision.V2026_07_28, Revision.V2025_11_25);
        List<Endpoint> endpoints = new ArrayList<>();
        for (Revision era : eras) {
            try {
                endpoints.add(0, runner.greet(era));
            } catch (ClientRunner.Refused e) {
                if (endpoints.isEmpty() && era == eras.get(eras.size() - 1)) {
                    throw e;
                }
            }
        }
        if (pinned != null && endpoints.get(0).revision() != pinned) {
            throw new SetupException("the client does not speak " + pinned + "; it asked for "
                    + endpoints.get(0).revision());
        }
        return endpoints;
    }

    private CampaignResult conduct(List<Endpoint> endpoints, long began) {
        boolean interrupted = false;
        try {
            search(endpoints);
        } catch (Interrupted e) {
            interrupted = true;
        } catch (SetupException e) {
            interrupted = runner.world().exiting();
            if (!interrupted
                    && search.findings.all().stream().noneMatch(finding -> finding.severity() == Severity.ERROR)) {
                throw e;
            }
            search.coverage.doubts.add(Doubt.stoppedEarly(e.getMessage()));
        }

        if (endpoints.size() == 1 && settings.revision() == null && runner.transport() != Transport.SSE) {
            search.coverage.note("The client did not connect in the other era, so only "
                    + endpoints.get(0).revision() + " was tested.");
        }
        if (!endpoints.get(0).catalog().capabilities().has("sampling")) {
            search.coverage.note("The client declares no sampling, so no slow callback was tested.");
        }
        if (runner.transport() != Transport.STDIO || endpoints.get(0).revision().stateless()) {
            search.coverage.note(
                    "Threads and memory under a flood of requests are measured only over stdio, after a handshake.");
        }
        if (runner.transport() == Transport.HTTP && !endpoints.get(0).expiringToken()) {
            search.coverage.note("The driver does not support OAuth, so no token refresh was tested.");
        }
        search.coverage.noteUnfinished();
        if (search.coverage.nothingFinished()) {
            search.coverage.doubt(
                    "No scenario ran to its end: no chosen workload applies to this client, or --time or --timeout is too short.");
        }
        return search.result(endpoints.get(0), began, interrupted, null);
    }

    /** Every generator has one turn before any has a second, since most of what a client does wrong shows at once. */
    private void search(List<Endpoint> endpoints) {
        List<Schedule> schedules = endpoints.stream()
                .map(endpoint -> new Schedule(
                        workloads,
                        ServerModel.empty(endpoint, settings.state().hints()),
                        runner,
                        settings,
                        search.coverage.duties))
                .toList();
        schedules.forEach(schedule -> search.coverage.learned(schedule.model, schedule.workloads()));
        for (boolean urgent : List.of(true, false)) {
            schedules.forEach(schedule -> schedule.turns(urgent).forEach(turn -> take(schedule, turn, 1)));
        }
        schedules.forEach(schedule -> search(schedule, 1, true));
        for (Schedule schedule : settings.untilDone() ? List.<Schedule>of() : schedules) {
            search(
                    schedule,
                    schedule.equals(schedules.get(schedules.size() - 1))
                            ? 1
                            : search.budget.spent() + (1 - search.budget.spent()) * FIRST_ERA_SHARE,
                    false);
        }
    }

    private void search(Schedule schedule, double until, boolean duties) {
        Optional<Schedule.Turn> turn = schedule.next(duties);
        while (turn.isPresent() && take(schedule, turn.get(), until)) {
            turn = schedule.next(duties);
        }
    }

    /** False if there was no time for it. */
    private boolean take(Schedule schedule, Schedule.Turn turn, double until) {
        if (!search.goesOn(until)) {
            return false;
        }
        search.status(turn.name());

        // An error for silence is waited out in full when it is confirmed.
        search.take(schedule, turn, schedule.plan(turn), Patience.BRIEF);
        return true;
    }
}
