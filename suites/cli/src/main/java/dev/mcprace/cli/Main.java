package dev.mcprace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcprace.base.Interrupted;
import dev.mcprace.base.Platform;
import dev.mcprace.base.SetupException;
import dev.mcprace.report.Lines;
import dev.mcprace.target.Cleanup;
import dev.mcprace.target.RealWorld;
import dev.mcprace.wire.Envelope;
import dev.mcprace.world.World;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.nio.file.InvalidPathException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The {@code mcprace} command. */
@Command(
        name = "mcprace",
        mixinStandardHelpOptions = true,
        version = "mcprace " + Envelope.VERSION,
        scope = ScopeType.INHERIT,
        sortOptions = false,
        description = "Finds out whether an MCP server or client is safe when calls overlap.",
        footer = {"", "Exit codes: 0 pass, 1 findings, 2 could not run, 3 inconclusive, 130 interrupted"})
public final class Main {
    private static final List<Class<?>> COMMANDS = List.of(
            DemoCommand.class,
            RunCommand.class,
            FuzzCommand.class,
            PlanCommand.class,
            LearnCommand.class,
            CallCommand.class,
            ReplayCommand.class,
            ClientCommand.class,
            RecordCommand.class,
            CheckCommand.class,
            MergeCommand.class,
            InitCommand.class,
            RulesCommand.class,
            CompletionCommand.class);

    static final int COULD_NOT_RUN = 2;
    static final int INTERRUPTED = 130;

    private final World world;

    private Main(World world) {
        this.world = world;
    }

    static World worldOf(CommandLine.Model.CommandSpec command) {
        return ((Main) command.root().userObject()).world;
    }

    public static void main(String[] args) {
        // The JDBC driver sends our zone, and a database that lacks it refuses the connection.
        System.setProperty("user.timezone", "UTC");
        CompletableFuture<Boolean> finished = new CompletableFuture<>();
        Shutdown.interrupts(Thread.currentThread(), finished);
        PrintWriter err = writer(FileDescriptor.err);
        int code;
        try {
            Stream.of(args).forEach(word -> Platform.requirePassable(word, "the command line"));
            Platform.requirePassable(System.getProperty("user.dir"), "the name of the current folder");
            System.setProperty(ReplayOptions.PROGRAM, ReplayOptions.program());
            ClassArchive.prepare(args, err);
            code = execute(RealWorld.INSTANCE, writer(FileDescriptor.out), err, args);
        } catch (RuntimeException e) {
            code = failed(e, err);
        }
        finished.complete(true);
        System.exit(code);
    }

    private static PrintWriter writer(FileDescriptor descriptor) {
        return new PrintWriter(new FileOutputStream(descriptor), true, UTF_8);
    }

    static int execute(World world, PrintWriter out, PrintWriter err, String... args) {
        CommandLine commandLine = Converters.registeredOn(withCommands(new CommandLine(new Main(world)), args))
                .setOut(out)
                .setErr(err)
                // A server's own arguments may start with @, as npm's scoped packages do.
                .setExpandAtFiles(false)
                .setOverwrittenOptionsAllowed(true)
                .setParameterExceptionHandler(Main::wrongUsage)
                .setExecutionExceptionHandler((failure, command, parsed) -> failed(failure, err));
        try {
            return commandLine.execute(args.length == 0 ? new String[] {"--help"} : args);
        } catch (OutOfMemoryError | StackOverflowError e) {
            return failed(e, err);
        } finally {
            out.flush();
            err.flush();
        }
    }

    /** Only the one that is named, since reading the options of all takes much of the start-up time. */
    private static CommandLine withCommands(CommandLine root, String[] args) {
        List<Class<?>> named = COMMANDS.stream()
                .filter(type -> args.length > 0
                        && type != CompletionCommand.class
                        && type.getAnnotation(Command.class).name().equals(args[0]))
                .toList();
        (named.isEmpty() ? COMMANDS : named).forEach(type -> root.addSubcommand(new CommandLine(type)));
        return root;
    }

    private static int wrongUsage(CommandLine.ParameterException problem, String[] args) {
        PrintWriter err = problem.getCommandLine().getErr();
        err.println("mcprace: " + problem.getMessage());
        CommandLine.UnmatchedArgumentException.printSuggestions(problem, err);
        err.println("See '" + problem.getCommandLine().getCommandSpec().qualifiedName()
                + " --help'. A server's command goes after --.");
        return COULD_NOT_RUN;
    }

    private static int failed(Throwable failure, PrintWriter err) {
        if (failure instanceof Interrupted || Cleanup.exiting()) {
            return INTERRUPTED;
        }
        if (failure instanceof SetupException) {
            ("mcprace: " + failure.getMessage()).lines().map(Lines::inert).forEach(err::println);
        } else if (failure instanceof InvalidPathException invalid) {
            err.println(Lines.inert("mcprace: '" + invalid.getInput()
                    + "' is no path in this locale. If it is spelt right, set LC_ALL=C.UTF-8."));
        } else {
            err.println("mcprace: internal error, which says nothing about the server. Please report it:");
            failure.printStackTrace(err);
        }
        return COULD_NOT_RUN;
    }
}
