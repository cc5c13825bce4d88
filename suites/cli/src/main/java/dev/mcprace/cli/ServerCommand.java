package dev.mcprace.cli;

import dev.mcprace.search.Settings;
import dev.mcprace.search.StateOptions;
import dev.mcprace.target.TargetSpec;
import java.util.Set;
import java.util.concurrent.Callable;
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

    final Settings settings(TargetSpec described) {
        described.validate(target.allowRemote);
        return options.settings(described, Set.of(), Set.of(), StateOptions.NONE);
    }
}
