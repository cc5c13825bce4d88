package dev.mcprace.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mcprace.base.Limit;
import dev.mcprace.history.Event;
import dev.mcprace.world.Recorder;
import java.util.List;

/** Drains a process's stderr, keeping the end for messages and the text for the history. */
final class StderrWatch {
    private static final int TAIL_CHARS = 4000;
    private static final int TAIL_LINES = 15;

    final Valve valve = new Valve();
    private final Pipe pipe;
    private final Recorder recorder;
    private final Runnable atEnd;
    private final StringBuilder tail = new StringBuilder();
    private long allowance = Limit.STDERR_BYTES.get();

    StderrWatch(Pipe pipe, Recorder recorder, Runnable atEnd) {
        this.pipe = pipe;
        this.recorder = recorder;
        this.atEnd = atEnd;
        read();
    }

    private void read() {
        pipe.read(Tap.READ_BYTES, bytes -> {
            if (bytes.length == 0) {
                atEnd.run();
                return;
            }
            String text = new String(bytes, UTF_8);
            tail.append(text).delete(0, Math.max(0, tail.length() - TAIL_CHARS));
            allowance -= bytes.length;
            if (allowance > 0) {
                recorder.record(at -> new Event.Stderr(at, text));
            }
            valve.pass(this::read);
        });
    }

    void renewAllowance() {
        allowance = Limit.STDERR_BYTES.get();
    }

    String tail() {
        List<String> lines = tail.toString().strip().lines().toList();
        return String.join("\n", lines.subList(Math.max(0, lines.size() - TAIL_LINES), lines.size()));
    }
}
