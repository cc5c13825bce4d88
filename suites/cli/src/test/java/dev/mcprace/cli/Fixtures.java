package dev.mcprace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.base.Interrupted;
import dev.mcprace.base.Json;
import dev.mcprace.campaign.Campaign;
import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.Grading;
import dev.mcprace.campaign.Progress;
import dev.mcprace.campaign.Settings;
import dev.mcprace.campaign.StateOptions;
import dev.mcprace.catalog.Policy;
import dev.mcprace.check.Rule;
import dev.mcprace.check.Suspicion;
import dev.mcprace.confirm.Counterexample;
import dev.mcprace.confirm.Finding;
import dev.mcprace.fixtures.FixtureServer;
import dev.mcprace.report.Secrets;
import dev.mcprace.report.Stored;
import dev.mcprace.report.TerminalReport;
import dev.mcprace.run.Timeouts;
import dev.mcprace.simulation.SimulatedWorld;
import dev.mcprace.target.RealWorld;
import dev.mcprace.wire.Revision;
import dev.mcprace.world.Identity;
import dev.mcprace.world.TargetSpec;
import dev.mcprace.world.Users;
import dev.mcprace.world.World;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** Runs mcprace against the fixture server: in the simulated world, unless a method says otherwise. */
final class Fixtures {
    static final Path ROOT = Path.of(System.getProperty("mcprace.root"));

    private static final Users TWO_USERS =
            new Users(List.of(Identity.bearing("alice", "anna"), Identity.bearing("bob", "bert")), false);

    record Result(int code, String out, String err) {}

    private Fixtures() {}

    /** {@code options} are the fixture's, with "http" or "sse" as the first word for those transports, and "two-users" for identities. */
    static TargetSpec target(String options) {
        List<String> words = new ArrayList<>(List.of(options.strip().split(" +")));
        boolean twoUsers = words.remove("two-users");
        String transport = words.get(0).matches("http|sse") ? words.remove(0) : "stdio";
        words.addAll(List.of("--transport", transport, "--port", "{port}", "--dir", "{dir}"));
        String url = transport.equals("stdio")
                ? null
                : "http://127.0.0.1:{port}/" + (transport.equals("sse") ? "sse" : "mcp");
        return new TargetSpec(FixtureServer.command(words.toArray(String[]::new)), url, Map.of(), Map.of(), null)
                .with(twoUsers ? TWO_USERS : Users.NONE);
    }

    /** With 0 seconds, until the duties are done. */
    static Settings settings(String fixture, String suites, String revision, int seconds, int timeoutSeconds) {
        return settings(target(fixture), suites, revision, seconds, timeoutSeconds);
    }

    static Settings settings(TargetSpec target, String suites, String revision, int seconds, int timeoutSeconds) {
        return new Settings(
                target,
                new Policy(true, false, Set.of(), Set.of()),
                seconds == 0 ? null : Duration.ofSeconds(seconds),
                1,
                Set.of(suites.split(" ")),
                revision == null ? null : Revision.find(revision).orElseThrow(),
                new Timeouts(Duration.ofSeconds(timeoutSeconds), Duration.ofSeconds(30)),
                Grading.DEFAULT,
                false,
                StateOptions.NONE);
    }

    /** Searches until the rule has fired; the budget is only a deadline. */
    static CampaignResult searchFor(Rule rule, Settings settings) {
        return Campaign.run(new SimulatedWorld(1), settings, until(rule));
    }

    static CampaignResult run(Settings settings) {
        return Campaign.run(new SimulatedWorld(1), settings, new Progress() {});
    }

    static Progress until(Rule rule) {
        return new Progress() {
            @Override
            public boolean satisfiedBy(List<Finding> findings) {
                return findings.stream().anyMatch(finding -> finding.rule() == rule);
            }
        };
    }

    /** Ends a real run at the first suspicion of this rule. Confirming takes most of the time, and is tested in simulation. */
    static Optional<Suspicion> suspects(Rule rule, Consumer<Progress> campaign) {
        List<Suspicion> seen = new ArrayList<>();
        campaign.accept(new Progress() {
            @Override
            public void suspected(Counterexample counterexample) {
                if (counterexample.suspicion().rule() == rule) {
                    seen.add(counterexample.suspicion());
                    throw new Interrupted(new InterruptedException());
                }
            }
        });
        Thread.interrupted();
        return seen.stream().findFirst();
    }

    static String describe(CampaignResult result) {
        return TerminalReport.render(
                result, List.of(), new Secrets(result.settings().target()));
    }

    static Result mcprace(Object... words) {
        return in(new SimulatedWorld(1), words);
    }

    /** For tests that are marked with {@link RealProcesses}. */
    static Result real(Object... words) {
        return in(RealWorld.INSTANCE, words);
    }

    static Result in(World world, Object... words) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        String[] args = Stream.of(words)
                .flatMap(word -> word instanceof List<?> list ? list.stream() : Stream.of(word))
                .map(String::valueOf)
                .toArray(String[]::new);
        int code = Main.execute(world, new PrintWriter(out), new PrintWriter(err), args);
        return new Result(code, out.toString(), err.toString());
    }

    /** The words that name the fixture on mcprace's command line. */
    static List<String> words(String fixture) {
        TargetSpec target = target(fixture);
        return Stream.of(
                        target.url() == null ? List.<String>of() : List.of("--url", target.url()),
                        List.of("--"),
                        target.command())
                .flatMap(List::stream)
                .toList();
    }

    static JsonNode report(Path out) {
        return Json.parse(Stored.text(out.resolve("report.json")));
    }

    /** Public test data that is kept outside the project. */
    static Path sharedData(String name) {
        String named = System.getenv("MCPRACE_TEST_DATA");
        Path folder = ROOT.resolve(named == null ? "../shared/data" : named)
                .resolve(name)
                .normalize();
        if (named == null && System.getenv("CI") == null) {
            Assumptions.assumeTrue(Files.isDirectory(folder), "skipped: " + folder + " is absent");
        }
        assertThat(folder).isDirectory();
        return folder;
    }
}
