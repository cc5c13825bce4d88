package dev.mcprace.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.SetupException;
import dev.mcprace.campaign.Settings;
import dev.mcprace.campaign.SingleCall;
import dev.mcprace.report.CallReport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "call",
        description = "Makes one call, and shows its reply, what it changed and its steps. Exits 1 if it is refused.",
        customSynopsis = "mcprace call [--json] TOOL ARGUMENTS [OPTIONS] [--url URL] [-- COMMAND...]")
final class CallCommand extends ConfiguredCommand {
    @Option(names = "--json", description = "Print it as JSON.")
    boolean json;

    @Override
    public Integer call() {
        if (command.size() < 2) {
            throw new SetupException(
                    "call needs a tool and its arguments, as in: mcprace call add_note '{\"text\":\"hello\"}' -- node server.js");
        }
        String tool = command.remove(0);
        if (!(Json.parse(command.remove(0)) instanceof ObjectNode arguments)) {
            throw new SetupException("the arguments of " + tool
                    + " must be a JSON object in single quotes, such as '{}' or '{\"text\":\"hello\"}'");
        }
        Settings settings = configured();
        return new Console(spec.commandLine(), settings.target(), null).guarded(secrets -> {
            SingleCall made = SingleCall.make(Main.worldOf(spec), settings, tool, arguments);
            CallReport report = new CallReport(made, secrets);
            spec.commandLine().getOut().print(json ? Json.pretty(report.json()) : report.text());
            return made.call().accepted() ? 0 : 1;
        });
    }
}
