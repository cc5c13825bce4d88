package dev.mcprace.cli;

import dev.mcprace.check.Rule;
import dev.mcprace.report.RuleCatalogue;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "rules", description = "Lists the rules, or explains one.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class RulesCommand implements Callable<Integer> {
    @CommandLine.Spec
    CommandLine.Model.CommandSpec spec;

    @Parameters(arity = "0..1", paramLabel = "ID", description = "A rule id, such as reply/wrong-caller.")
    @Nullable
    String id;

    @Override
    public Integer call() {
        spec.commandLine().getOut().print(id == null ? RuleCatalogue.list() : RuleCatalogue.explain(Rule.byId(id)));
        return 0;
    }
}
