package dev.mcprace.campaign;

import dev.mcprace.base.Interrupted;
import dev.mcprace.base.SetupException;
import dev.mcprace.check.Severity;
import dev.mcprace.history.Transport;
import dev.mcprace.model.Endpoint;
import dev.mcprace.model.ServerModel;
import dev.mcprace.run.DrivenClient;
import dev.mcprace.wire.Revision;
import dev.mcprace.workload.ClientWorkloads;
import dev.mcprace.workload.Workload;
import dev.mcprace.world.Deadline;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One {@code mcprace client}: each era that the client speaks gets a share of the time. */
public final class ClientCampaign {
    /** Of the spare time. */
    private static final double FIRST_ERA_SHARE = 0.65;

    private final Settings settings;

    private final DrivenClient runner;
    private final List<Workload> workloads;
    private final Search search;

    private ClientCampaign(
            Settings settings,
            Progress progress,
            DrivenClient runner,
            List<Workload> workloads,
            Stats stats,
            long began) {
        this.settings = settings;

        this.runner = runner;
        this.workloads = workloads;
        this.search = new Search(settings, progress, runner, stats, began);
    }

    public static CampaignResult run(
            DrivenClient.Factory clients, Settings settings, Transport transport, Progress progress) {
        List<Workload> workloads = ClientWorkloads.in(settings.suites());

        Stats stats = new Stats();
        try (DrivenClient runner = clients.open(
                settings.target(), transport, settings.timeouts(), run -> stats.add(run.scenario(), run.ledger()))) {
            long began = runner.world().clock().nanos();
            progress.status("starting the driver", stats, 0);
            List<Endpoint> endpoints = endpoints(runner, settings.revision());
            return new ClientCampaign(settings, progress, runner, workloads, stats, began).conduct(endpoints);
        }
    }

    private static List<Endpoint> endpoints(DrivenClient runner, @Nullable Revision pinned) {
        List<Revision> eras = pinned != null
                ? List.of(pinned)
                : runner.transport() == Transport.SSE
                        ? List.of(Revision.V2025_11_25)
                        : List.of(Revision.V2026_07_28, Revision.V2025_11_25);
        List<Endpoint> endpoints = new ArrayList<>();
        for (Revision era : eras) {
            try {
                endpoints.add(0, runner.greet(era));
            } catch (DrivenClient.Refused e) {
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

    private CampaignResult conduct(List<Endpoint> endpoints) {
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
            search.coverage.doubts.add(Caveat.stoppedEarly(e.getMessage()));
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
        return search.result(endpoints.get(0), interrupted, null);
    }

    /** Every generator has one turn before any has a second, since most of what a client does wrong shows at once. */
    private void search(List<Endpoint> endpoints) {
        for (Endpoint endpoint : endpoints) {
            Experiments queue = new Experiments(
                    workloads,
                    ServerModel.empty(endpoint, settings.state().hints()),
                    runner,
                    settings,
                    search.coverage.duties,
                    !search.queues.isEmpty());
            search.queues.add(queue);
            search.coverage.learned(queue.model, queue.workloads());
        }
        Deadline ends = search.budget.searchEnds();
        for (Experiments.Depth depth : List.of(Experiments.Depth.FIRST_TRIES, Experiments.Depth.DUTIES)) {
            search.queues.forEach(queue -> search.work(queue, depth, ends));
        }
        search.followWaiting();
        for (int i = 0; i < search.queues.size() && !settings.untilDone(); i++) {
            search.work(
                    search.queues.get(i),
                    Experiments.Depth.SPARE,
                    i == search.queues.size() - 1 ? ends : ends.share(FIRST_ERA_SHARE));
        }
        search.followWaiting();
    }
}
