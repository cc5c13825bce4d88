package dev.mcprace.cli;

import dev.mcprace.base.SetupException;
import dev.mcprace.base.Text;
import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.Progress;
import dev.mcprace.campaign.Settings;
import dev.mcprace.campaign.Stats;
import dev.mcprace.check.Suspicion;
import dev.mcprace.confirm.Counterexample;
import dev.mcprace.report.Lines;
import dev.mcprace.report.ReplayLine;
import dev.mcprace.report.ReportFolder;
import dev.mcprace.report.Secrets;
import dev.mcprace.report.TerminalReport;
import dev.mcprace.target.SystemClock;
import dev.mcprace.world.Deadline;
import dev.mcprace.world.TargetSpec;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** What the commands that test a server share: live progress, reports, and errors with no secret in them. */
final class Console implements Progress {
    private static final long REDRAW_MILLIS = 100;
    private static final long LOG_MILLIS = 30_000;
    private static final String CLEAR_LINE = "\r\u001b[K";

    private final CommandLine commandLine;
    private final Secrets secrets;
    private final ReplayLine replay;
    private final @Nullable ReportFolder folder;
    private final Interim interim = new Interim();
    private final boolean live = isTerminal();
    private final long began = System.nanoTime();
    private final Map<Stats, Long> latest = new HashMap<>();
    private Deadline nextDraw = SystemClock.INSTANCE.in(live ? 0 : LOG_MILLIS);

    Console(CommandLine commandLine, TargetSpec target, @Nullable Path out) {
        this(commandLine, target, out, null);
    }

    /** The settings are the file that the run has read, if any. */
    Console(CommandLine commandLine, TargetSpec target, @Nullable Path out, @Nullable Path settings) {
        this.commandLine = commandLine;
        this.secrets = new Secrets(target);
        this.replay = ReplayOptions.of(commandLine, settings);
        this.folder = out == null ? null : new ReportFolder(out, secrets, replay, Shutdown::outOfTime);
    }

    /** From JDK 22 on there can be a console without a terminal, and only a newer method tells. */
    @SuppressWarnings("SystemConsoleNull")
    static boolean isTerminal() {
        java.io.Console console = System.console();
        if (console == null || "dumb".equals(System.getenv("TERM"))) {
            return false;
        }
        try {
            return (Boolean) java.io.Console.class.getMethod("isTerminal").invoke(console);
        } catch (ReflectiveOperationException olderJdk) {
            return true;
        }
    }

    /** Only a person at a terminal can say yes. */
    @SuppressWarnings("SystemConsoleNull")
    static boolean confirms(String question) {
        java.io.Console console = System.console();
        return console != null
                && isTerminal()
                && String.valueOf(console.readLine("%sGo on? [y/N] ", question))
                        .strip()
                        .matches("(?i)y|yes");
    }

    void withoutSeals() {
        Optional.ofNullable(folder).ifPresent(ReportFolder::withoutSeals);
    }

    /** Sees to it that a run with these settings leaves a report after a signal, even if it is slow to unwind. */
    Console standingIn(Settings settings) {
        Optional.ofNullable(folder)
                .ifPresent(out -> Shutdown.lastResort(() -> {
                    out.requireWritable();
                    out.writeInterim(interim.result(settings, (System.nanoTime() - began) / 1_000_000));
                }));
        return this;
    }

    <T> T guarded(Function<Secrets, T> work) {
        try {
            return work.apply(secrets);
        } catch (SetupException e) {
            throw new SetupException(secrets.scrub(String.valueOf(e.getMessage())), e);
        } finally {
            draw("");
        }
    }

    /** Runs the test, writes and prints its reports, and gives the outcome. */
    CampaignResult report(Function<Progress, CampaignResult> test) {
        if (folder != null) {
            folder.requireWritable();
        }
        CampaignResult result = guarded(unused -> test.apply(this));
        secrets.sparing(result.stats().bySubject().keySet());
        // A pending interrupt would close the report's files as they are written.
        Thread.interrupted();
        List<Path> files = List.of();
        try {
            files = folder == null ? files : folder.write(result);
        } finally {
            String text = TerminalReport.render(result, files, secrets, replay);
            commandLine
                    .getOut()
                    .print(
                            live
                                            && Objects.toString(System.getenv("NO_COLOR"), "")
                                                    .isEmpty()
                                    ? coloured(text)
                                    : text);
            commandLine.getOut().flush();
        }
        return result;
    }

    private static String coloured(String report) {
        return report.replaceAll("(?m)^(ERROR|FAIL)\\b", "\u001b[1;31m$1\u001b[0m")
                .replaceAll("(?m)^(WARNING|INCONCLUSIVE|INTERRUPTED)\\b", "\u001b[1;33m$1\u001b[0m")
                .replaceAll("(?m)^PASS\\b", "\u001b[1;32m$0\u001b[0m");
    }

    static int exitCode(CampaignResult result) {
        return result.interrupted() ? Main.INTERRUPTED : result.verdict().exitCode();
    }

    @Override
    public void status(String doing, Stats stats, int findings) {
        latest.put(stats, stats.calls());
        if (nextDraw.passed()) {
            nextDraw = SystemClock.INSTANCE.in(live ? REDRAW_MILLIS : LOG_MILLIS);
            String line = (System.nanoTime() - began) / 1_000_000_000 + " s  "
                    + Text.count(
                            latest.values().stream().mapToLong(Long::longValue).sum(), "call") + "  "
                    + Text.count(findings, "finding") + "  " + doing;
            draw(line);
            if (!live) {
                commandLine.getErr().println("mcprace: " + line);
            }
        }
    }

    @Override
    public void suspected(Counterexample counterexample) {
        draw("confirming and shrinking " + counterexample.suspicion().rule().id());
        if (folder != null) {
            folder.saveFirstEvidence(counterexample);
        }
    }

    @Override
    public void leftOpen(Counterexample counterexample) {
        if (folder != null) {
            folder.saveOpenEvidence(counterexample);
        }
    }

    /** A CI log gets no live line, and should not stay empty for a minute. */
    @Override
    public void confirmed(Counterexample counterexample) {
        interim.confirmed(counterexample);
        Suspicion suspicion = counterexample.suspicion();
        if (!live) {
            commandLine
                    .getErr()
                    .println(Lines.inert(secrets.scrub("mcprace: found " + suspicion.severity() + " "
                            + suspicion.rule().id() + " "
                            + Text.clip(counterexample.tools().toString(), 120))));
        }
    }

    private void draw(String line) {
        if (live) {
            commandLine.getErr().print(CLEAR_LINE + Text.clip(line, Lines.WIDTH - 1));
            commandLine.getErr().flush();
        }
    }
}
