package dev.mcprace.target;

import static java.util.Objects.requireNonNull;

import dev.mcprace.backend.Attachments;
import dev.mcprace.transport.Valve;
import dev.mcprace.world.Deadline;
import dev.mcprace.world.Nemesis;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Signals and back-pressure for a server that we started. Without one, it does nothing. */
record ProcessNemesis(@Nullable Child child, Valve stderr, Path dir, Attachments attachments) implements Nemesis {
    private static final int MOST_WATCHED = 100;

    @Override
    public boolean canFreeze() {
        return child != null && child.freezable();
    }

    @Override
    public void freeze() {
        if (canFreeze()) {
            requireNonNull(child).freeze();
        }
    }

    @Override
    public void thaw() {
        if (canFreeze()) {
            requireNonNull(child).thaw();
        }
    }

    @Override
    public void keepToOneCore(boolean wanted) {
        if (child != null) {
            child.keepToOneCore(wanted);
        }
    }

    @Override
    public void kill() {
        requireNonNull(child).send(Child.Signal.KILL);
    }

    @Override
    public void terminate() {
        requireNonNull(child).send(Child.Signal.TERM);
    }

    /** By looking without a pause, since a file is cut for less time than a notice of that takes to arrive. */
    @Override
    public boolean killAtChange(Runnable trigger, long millis) {
        requireNonNull(child).prepareSignals();
        List<File> watched = filesAndFolders();
        List<Long> before = stamps(watched);
        trigger.run();
        for (Deadline enough = SystemClock.INSTANCE.in(millis); !enough.passed(); Thread.onSpinWait()) {
            if (!stamps(watched).equals(before)) {
                kill();
                return true;
            }
        }
        return false;
    }

    private List<File> filesAndFolders() {
        try (Stream<Path> all = Files.walk(dir)) {
            return all.limit(MOST_WATCHED).map(Path::toFile).toList();
        } catch (IOException | UncheckedIOException changing) {
            return List.of(dir.toFile());
        }
    }

    private static List<Long> stamps(List<File> files) {
        return files.stream()
                .map(file -> 31 * file.lastModified() + file.length())
                .toList();
    }

    @Override
    public void stallStderr() {
        stderr.shut();
    }

    @Override
    public void resumeStderr() {
        stderr.open();
    }

    @Override
    public void expireUpstreamToken(boolean wanted) {
        attachments.expireToken(wanted);
    }
}
