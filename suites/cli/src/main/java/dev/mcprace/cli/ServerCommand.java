package dev.mcprace.cli;

import dev.mcprace.campaign.CampaignResult;
import dev.mcprace.campaign.Progress;
import dev.mcprace.campaign.Settings;
import dev.mcprace.campaign.StateOptions;
import dev.mcprace.model.Hints;
import dev.mcprace.report.Lines;
import dev.mcprace.world.TargetSpec;
import dev.mcprace.world.Users;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;

/** A command that takes a target. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields
abstract class ServerCommand implements Callable<Integer> {
    @CommandLine.Spec
    CommandLine.Model.CommandSpec spec;

    @Mixin
    TargetOptions target = new TargetOptions();

    @Mixin
    RunOptions options = new RunOptions();

    private @Nullable Path adopted;

    final Settings settings(TargetSpec described) {
        return settings(described, null);
    }

    /** With what the file says about replies. */
    final Settings settings(TargetSpec described, @Nullable Configuration configuration) {
        described.validate(target.allowRemote);
        return options.settings(
                described,
                target.toolFilter,
                Set.of(),
                Set.of(),
                new StateOptions(configuration == null ? Hints.NONE : configuration.hints(), null, List.of()));
    }

    /** The target that the command line gives, or else the file's, with the file's set-up. The file's options are taken on too. */
    final TargetSpec adopt(Configuration configuration, List<String> command, String... ignoredKeys) {
        adopted = configuration.file;
        boolean targetGiven = !command.isEmpty() || target.named();
        if (!command.isEmpty() && !target.named() && configuration.has("url")) {
            spec.commandLine()
                    .getErr()
                    .println(Lines.inert("mcprace: a command given here replaces the whole target of " + adopted
                            + ", so its 'url' is not used. Give --url too, or put 'command' in the file."));
        }
        Set<String> overridden = new HashSet<>(targetGiven ? target.displaced() : Set.of());
        overridden.addAll(List.of(ignoredKeys));
        overridden.addAll(target.behind.displaced());
        overridden.addAll(target.who.displaced());
        target.setHeadersAside();
        configuration.applyTo(spec.commandLine(), overridden, target, options);
        TargetSpec described = target.spec(targetGiven ? command : configuration.command())
                .with(configuration.setup())
                .hiding(configuration.secrets());
        return overridden.contains("identities")
                ? described
                : described.with(new Users(
                        Stream.concat(described.users().identities().stream(), configuration.identities().stream())
                                .toList(),
                        target.allowRemote));
    }

    /** Runs the test, writes and prints its reports, and gives the exit code. */
    final int conduct(Settings settings, @Nullable Path out, Function<Progress, CampaignResult> test) {
        return Console.exitCode(new Console(spec.commandLine(), settings.target(), out, adopted)
                .standingIn(settings)
                .report(progress -> options.baselined(test.apply(progress))));
    }
}
