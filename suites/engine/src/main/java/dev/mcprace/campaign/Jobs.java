package dev.mcprace.campaign;

import dev.mcprace.base.Interrupted;
import dev.mcprace.base.SetupException;
import dev.mcprace.base.Threads;
import dev.mcprace.confirm.Counterexample;
import dev.mcprace.confirm.Finding;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Runs several campaigns side by side, each with its own instances and its own share of the scenarios. */
public final class Jobs {
    private Jobs() {}

    public static CampaignResult run(
            int jobs, Settings settings, Progress progress, BiFunction<Settings, Progress, CampaignResult> campaign) {
        if (jobs < 1 || jobs > 256) {
            throw new SetupException("--jobs must be from 1 to 256");
        }
        if (jobs == 1) {
            return campaign.apply(settings, progress);
        }
        if (!settings.target().runsSideBySide()
                || (settings.policy().allowWrites() && !settings.target().isolated())) {
            throw new SetupException(
                    "--jobs needs instances that do not share a port or state: a server that mcprace launches, with {port} and {dir}");
        }

        Shared shared = new Shared(progress);
        List<FutureTask<CampaignResult>> tasks = IntStream.range(0, jobs)
                .mapToObj(job -> new FutureTask<>(() -> shared.conduct(
                        () -> campaign.apply(settings.sharded(settings.shard().part(job, jobs)), shared), settings)))
                .toList();
        List<Thread> threads =
                tasks.stream().map(task -> new Thread(task, "mcprace-job")).toList();
        threads.forEach(Thread::start);
        threads.forEach(thread -> join(thread, threads));
        return joined(tasks).with(settings);
    }

    /** What one job has found is not lost to another's failure. */
    private static CampaignResult joined(List<FutureTask<CampaignResult>> tasks) {
        List<CampaignResult> outcomes = new ArrayList<>();
        List<RuntimeException> failures = new ArrayList<>();
        for (FutureTask<CampaignResult> task : tasks) {
            try {
                outcomes.add(Threads.result(task));
            } catch (SetupException | Interrupted e) {
                failures.add(e);
            }
        }
        if (!failures.isEmpty()
                && outcomes.stream().allMatch(result -> result.findings().isEmpty())) {
            throw failures.get(0);
        }
        return CampaignResult.join(
                        outcomes,
                        outcomes.stream()
                                .mapToLong(CampaignResult::millis)
                                .max()
                                .orElse(0))
                .doubting(failures.stream()
                        .map(failure -> Caveat.stoppedEarly(
                                failure instanceof Interrupted ? "it was interrupted" : failure.getMessage()))
                        .distinct()
                        .toList());
    }

    /** An interrupt is passed on, and the jobs still get to hand in what they have. */
    private static void join(Thread thread, List<Thread> all) {
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                all.forEach(Thread::interrupt);
            }
        }
    }

    /** Lets one job speak at a time, says each finding once, and stops all when one has seen enough. */
    private static final class Shared implements Progress {
        private final Progress progress;
        private final Set<List<Object>> announced = new HashSet<>();
        private volatile boolean over;

        Shared(Progress progress) {
            this.progress = progress;
        }

        CampaignResult conduct(Supplier<CampaignResult> campaign, Settings settings) {
            boolean enough = true;
            try {
                CampaignResult result = campaign.get();
                enough = (settings.failFast() && result.verdict() == Verdict.FAIL)
                        || result.doubts().stream().anyMatch(Caveat::fatal);
                return result;
            } finally {
                if (enough) {
                    over = true;
                }
            }
        }

        @Override
        public synchronized void status(String doing, Stats stats, int findings) {
            progress.status(doing, stats, findings);
        }

        @Override
        public synchronized void suspected(Counterexample counterexample) {
            progress.suspected(counterexample);
        }

        @Override
        public synchronized void leftOpen(Counterexample counterexample) {
            progress.leftOpen(counterexample);
        }

        @Override
        public synchronized void confirmed(Counterexample counterexample) {
            if (announced.add(List.of(counterexample.suspicion().rule(), counterexample.tools()))) {
                progress.confirmed(counterexample);
            }
        }

        @Override
        public synchronized boolean satisfiedBy(List<Finding> findings) {
            return over || progress.satisfiedBy(findings);
        }
    }
}
