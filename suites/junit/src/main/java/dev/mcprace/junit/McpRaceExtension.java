package dev.mcprace.junit;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Gives a test an {@link McpRace} whose reports go to {@code target/mcprace/CLASS.METHOD}, and publishes each run's seed. */
public final class McpRaceExtension implements ParameterResolver {
    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == McpRace.class;
    }

    @Override
    public McpRace resolveParameter(ParameterContext parameter, ExtensionContext context) {
        // The invocations of a parameterized or repeated test end in their number.
        String invocation =
                context.getUniqueId().replaceAll(".*:#(\\d+)]$|.+", "-$1").replaceFirst("-$", "");
        Path out = Path.of(
                System.getProperty("mcprace.out", "target/mcprace"),
                context.getRequiredTestClass().getSimpleName() + "."
                        + parameter.getDeclaringExecutable().getName() + invocation);
        return McpRace.create()
                .out(out)
                .reportingTo(report -> context.publishReportEntry(
                        Map.of("mcprace.seed", Long.toString(report.seed()), "mcprace.out", out.toString())));
    }
}
