package dev.mcprace.cli;

import dev.mcprace.base.SetupException;
import dev.mcprace.base.Threads;
import dev.mcprace.recording.HttpProxy;
import dev.mcprace.recording.StdioProxy;
import dev.mcprace.recording.Tape;
import dev.mcprace.report.Lines;
import dev.mcprace.report.Secrets;
import dev.mcprace.world.Hosts;
import dev.mcprace.world.SecretNames;
import dev.mcprace.world.TargetSpec;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "record",
        description = "Stands between your editor and a server, and writes their traffic down for --session and check.",
        footer = "The file holds your real calls and their replies. Read it before you share it.",
        customSynopsis = {
            "mcprace record --out FILE -- COMMAND...",
            "       mcprace record --out FILE --url URL [--listen PORT]"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class RecordCommand implements Callable<Integer> {

    @CommandLine.Spec
    CommandLine.Model.CommandSpec spec;

    @Option(
            names = "--out",
            required = true,
            paramLabel = "FILE",
            description = "The recording. Each start adds to it.")
    Path out;

    @Option(names = "--url", paramLabel = "URL", description = "The server's HTTP endpoint.")
    @Nullable
    String url;

    @Option(
            names = "--listen",
            paramLabel = "PORT",
            description = "The loopback port to give your editor in its place (default: 7878).")
    int port = 7878;

    @Option(names = "--keep-secrets", description = "Do not withhold the passwords and tokens in calls and replies.")
    boolean keepSecrets;

    @Mixin
    RouteOptions route = new RouteOptions();

    @Option(names = "--allow-remote", description = "Allow a host that is not loopback.")
    boolean allowRemote;

    @Parameters(paramLabel = "COMMAND", description = "The command that starts the server.")
    List<String> command = new ArrayList<>();

    @Override
    public Integer call() {
        if (command.isEmpty() == (url == null) || port < 0 || port > 65_535) {
            throw new SetupException(
                    "record needs either a server's command after --, or --url and a port to --listen on");
        }
        route.apply(allowRemote);
        if (url != null) {
            Hosts.requireAllowed(Hosts.parse(url).host(), allowRemote);
        }
        say("recording into " + out + ", which will hold your real calls and their replies");
        try (Tape tape = new Tape(out, secrets(), keepSecrets, this::say)) {
            if (url == null) {
                return StdioProxy.run(
                        command,
                        new java.io.FileInputStream(FileDescriptor.in),
                        new FileOutputStream(FileDescriptor.out),
                        tape);
            }
            try (HttpProxy proxy = new HttpProxy(url, port, tape)) {
                say("give your editor " + proxy.url() + ", and press Ctrl-C when you are done");
                Threads.sleep(Long.MAX_VALUE);
                return 0;
            }
        }
    }

    /** The editor's variables for the server cannot be told from all others, so those go that look like a secret. */
    private Secrets secrets() {
        return new Secrets(new TargetSpec(command, url, SecretNames.inherited(), Map.of(), null));
    }

    private void say(String text) {
        spec.commandLine().getErr().println(Lines.inert("mcprace: " + text));
    }
}
