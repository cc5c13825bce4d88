package dev.mcprace.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcprace.target.RealInstance;
import dev.mcprace.target.RealTarget;
import dev.mcprace.world.Backends;
import dev.mcprace.world.Database;
import dev.mcprace.world.TargetSpec;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** Seconds to copy the database, to start the server on it, and to put its rows back. Arguments: a stdio server's command. */
public final class ResetBench {
    private static final int ROUNDS = 9;
    private static final String HELLO = """
            {"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25",\
            "capabilities":{},"clientInfo":{"name":"bench","version":"1"}}}
            """;

    private ResetBench() {}

    public static void main(String[] args) throws IOException {
        TargetSpec spec = new TargetSpec(List.of(args), null, Map.of("DATABASE_URL", Backends.DATABASE), Map.of(), null)
                .with(new Backends(List.of(new Database("postgres", null, null)), Map.of(), 1));
        List<double[]> rounds = new ArrayList<>();
        try (RealTarget target = new RealTarget(spec)) {
            // The first also starts PostgreSQL.
            round(target);
            while (rounds.size() < ROUNDS) {
                rounds.add(round(target));
            }
        }
        IntStream.range(0, 3)
                .forEach(part -> System.out.println(rounds.stream()
                        .mapToDouble(round -> round[part])
                        .sorted()
                        .toArray()[ROUNDS / 2]));
    }

    static void greet(RealInstance instance) throws IOException {
        instance.child().stdin().write(HELLO.getBytes(UTF_8));
        instance.child().stdin().flush();
        if (instance.child().stdout().read() < 0) {
            throw instance.failure("the server did not answer");
        }
    }

    private static double[] round(RealTarget target) throws IOException {
        long began = System.nanoTime();
        try (RealInstance instance = target.fresh()) {
            long copied = System.nanoTime();
            greet(instance);
            long started = System.nanoTime();
            BooleanSupplier restore = instance.store().checkpoint();
            long noted = System.nanoTime();
            if (!restore.getAsBoolean()) {
                throw new IllegalStateException("the rows could not be put back");
            }
            return new double[] {(copied - began) / 1e9, (started - copied) / 1e9, (System.nanoTime() - noted) / 1e9};
        }
    }
}
