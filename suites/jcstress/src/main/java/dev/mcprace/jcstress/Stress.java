package dev.mcprace.jcstress;

import dev.mcprace.base.Folders;
import dev.mcprace.base.Json;
import dev.mcprace.base.SetupException;
import dev.mcprace.jcstress.adapters.BrokenTwin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What {@code scripts/jcstress} runs. */
@Command(
        name = "scripts/jcstress",
        description = "Race-checks JVM transports. With no option: mcprace's own classes, and the broken twins.")
public final class Stress implements Callable<Integer> {
    @Option(
            names = "--sdk",
            paramLabel = "VERSION",
            description = "The official Java SDK's stdio transports at this version.")
    @Nullable
    String sdk;

    @Option(names = "--adapter", paramLabel = "CLASS", description = "Your own adapter.")
    List<String> adapters = new ArrayList<>();

    @Option(names = "--class-path", paramLabel = "PATH", description = "Where your adapter and its transport are.")
    @Nullable
    String classPath;

    @Option(names = "--long", description = "About 45 times as many samples, over several JVMs.")
    boolean thorough;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Where report.json goes (default: reports/mcprace-jcstress).")
    Path out = Path.of("reports", "mcprace-jcstress");

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    boolean help;

    private Stress() {}

    public static void main(String[] args) {
        System.exit(new CommandLine(new Stress())
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    command.getErr()
                            .println("jcstress: "
                                    + (failure instanceof SetupException ? failure.getMessage() : failure));
                    return 2;
                })
                .execute(args));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        String own = BrokenTwin.class.getPackageName() + ".";
        if (sdk != null) {
            adapters.addAll(List.of(own + "SdkServer", own + "SdkClient"));
        }
        if (adapters.isEmpty()) {
            adapters.addAll(List.of(own + "OwnClasses", own + "BrokenTwin"));
        }
        StressReport report = new StressReport(
                Harness.run(adapters, thorough, Files.createDirectories(out).resolve("jcstress.log")));
        Folders.writeAtomically(out.resolve("report.json"), Json.pretty(report.json()));
        System.out.print(report.text());
        return report.verdict().exitCode();
    }
}
