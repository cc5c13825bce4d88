package dev.mcprace.campaign;

import dev.mcprace.learn.Discovery;
import dev.mcprace.learn.FirstLook;
import dev.mcprace.model.Endpoint;
import dev.mcprace.model.StateFacts;
import dev.mcprace.run.Access;
import dev.mcprace.run.LeakWatch;
import dev.mcprace.run.NotOpened;
import dev.mcprace.run.Run;
import dev.mcprace.run.ServerRunner;
import dev.mcprace.world.Guard;
import dev.mcprace.world.Setup;
import dev.mcprace.world.TargetSpec;
import dev.mcprace.world.World;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Stops a run that writes at will, if the server turns out to keep the user's data outside the throwaway state. */
final class DataGuard implements AutoCloseable {
    private final World world;
    private final Settings settings;
    private final Optional<Guard> guard;
    private boolean looked;
    private Optional<String> objection = Optional.empty();

    DataGuard(World world, Settings settings, boolean writing) {
        TargetSpec target = settings.target();
        this.world = world;
        this.settings = settings;
        this.guard = (writing || !target.setup().calls().isEmpty()) && settings.promisesIsolation()
                ? world.guard(target)
                : Optional.empty();
    }

    /** A refused write looks like a fault of the server, so the listener does not hear of such a run. */
    ServerRunner runner(Consumer<Run> listener) {
        World guarded = guard.map(known -> world.with(known::target)).orElse(world);
        return new ServerRunner(guarded, settings.target(), settings.timeouts(), before(listener));
    }

    /** For each further runner too. */
    Consumer<Run> before(Consumer<Run> listener) {
        return run -> {
            check();
            listener.accept(run);
        };
    }

    /** Throws if no write may be sent. */
    void check() {
        // Before the first look there is no campaign to report it, and a refusal is not forgotten.
        guard.filter(known -> looked).flatMap(Guard::breach).or(() -> objection).ifPresent(why -> {
            throw new LeakWatch.Leak(why);
        });
    }

    /** This and {@link #check} come before the runner's first call of a tool. */
    void lookFirst(ServerRunner runner, Endpoint endpoint) {
        looked = true;
        guard.ifPresent(known -> {
            // Its process may hold the only port, or a lock. It starts another when it needs one.
            if (!settings.target().runsSideBySide()) {
                runner.close();
            }
            try {
                look(known, endpoint, true);
            } catch (NotOpened beside) {
                runner.close();
                try {
                    look(known, endpoint, true);
                } catch (NotOpened traced) {
                    look(known, endpoint, false);
                }
            }
        });
    }

    /** Does this work on the process of the first look itself, which spares a start. That gets none of the user's set-up calls. */
    <T> T onOneProcess(BiFunction<ServerRunner, Endpoint, T> work) {
        try {
            return onOneProcess(work, true);
        } catch (NotOpened traced) {
            if (guard.isEmpty() || looked) {
                throw traced;
            }
            return onOneProcess(work, false);
        }
    }

    private <T> T onOneProcess(BiFunction<ServerRunner, Endpoint, T> work, boolean traced) {
        try (ServerRunner runner = watched(traced)) {
            Endpoint endpoint = new Discovery(runner, settings.timeouts(), settings.revision()).first();
            guard.ifPresent(known -> judge(known, runner, endpoint));
            looked = true;
            check();
            T result = work.apply(runner, endpoint);
            check();
            return result;
        } catch (Guard.LookAgain unsure) {
            return onOneProcess(work, traced);
        }
    }

    private ServerRunner watched(boolean traced) {
        Setup setup = settings.target().setup();
        ServerRunner runner = new ServerRunner(
                guard.map(known -> world.with(spec -> known.watched(spec, traced)))
                        .orElse(world),
                settings.target().with(new Setup(setup.folder(), List.of(), guard.isEmpty() ? setup.reset() : null)),
                settings.timeouts(),
                run -> {});
        runner.keepToOneProcess();
        return runner;
    }

    private void look(Guard known, Endpoint endpoint, boolean traced) {
        try (ServerRunner watched = watched(traced)) {
            watched.use(Access.to(endpoint, StateFacts.Reset.RESTART));
            watched.greet(endpoint.revision(), settings.timeouts().start());
            judge(known, watched, endpoint);
        } catch (Guard.LookAgain unsure) {
            look(known, endpoint, traced);
        }
    }

    private void judge(Guard known, ServerRunner watched, Endpoint endpoint) {
        FirstLook look = FirstLook.take(watched, endpoint, settings.policy());
        String ownWords = endpoint.catalog().tools().stream()
                .map(tool -> tool.json().toString())
                .collect(Collectors.joining(" ", endpoint.catalog().greeting().toString(), ""));
        objection = known.objection(look.shown(), ownWords)
                .or(
                        () -> look.silent().stream()
                                .findFirst()
                                .filter(read -> !watched.hooked())
                                .map(
                                        read -> read
                                                + " did not answer within --timeout, so it is not known whether the server holds data of yours. No write was sent. Raise --timeout, or leave that tool out with --skip-tool."));
    }

    @Override
    public void close() {
        guard.ifPresent(Guard::close);
    }
}
