package dev.mcprace.base;

import java.io.File;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;

/** What this system offers. {@code -Dmcprace.without=proc,setsid,signals} takes facilities away, to test the paths of other systems. */
public final class Platform {
    public static final boolean WINDOWS = File.separatorChar == '\\';
    public static final boolean HAS_PROC = has("proc", new File("/proc/self/environ").exists());
    public static final boolean HAS_SIGNALS = has("signals", !WINDOWS);

    /** What a full pipe holds at least. Linux has 64 KiB in pages, which small writes fill only in part; macOS starts with 16. */
    public static final int FULL_PIPE_BYTES = WINDOWS ? 3 * 1024 : HAS_PROC ? 48 * 1024 : 12 * 1024;

    private Platform() {}

    public static boolean has(String facility, boolean present) {
        return present && !System.getProperty("mcprace.without", "").contains(facility);
    }

    /** For the report of a server that we launch. */
    public static List<String> untestable() {
        List<String> notes = new ArrayList<>();
        if (!HAS_PROC) {
            notes.add(
                    "This system has no /proc, so session leaks were not tested, and a process that detaches at once may be left running.");
        }
        if (!HAS_SIGNALS) {
            notes.add("This system has no signals, so freezes were not tested, and SIGTERM was a kill.");
        }
        return notes;
    }

    /** Java turns what the locale lacks into question marks, in arguments, variables and paths. */
    public static void requirePassable(String text, String what) {
        if (text.indexOf('\0') >= 0) {
            throw new SetupException(what + " holds a NUL character, which no program can be given");
        }
        Charset locale = Charset.forName(System.getProperty("sun.jnu.encoding", "UTF-8"));
        if (!WINDOWS && !locale.newEncoder().canEncode(text)) {
            throw new SetupException(
                    what + " holds a character that this locale (" + locale + ") cannot pass on. Set LC_ALL=C.UTF-8.");
        }
    }
}
