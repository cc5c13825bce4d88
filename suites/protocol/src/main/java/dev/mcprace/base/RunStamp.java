package dev.mcprace.base;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HexFormat;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;

/**
 * The part of a folder's or a database's name that says which run made it, so that a later run can remove what a killed
 * one has left. It is the process id, and a digest of that id, the user and the machine.
 */
public final class RunStamp {
    public static final String PATTERN = "[0-9a-f]{16}";

    /** Empty where it cannot be told, and then no run counts as dead. */
    private static final String MACHINE = machine();

    private RunStamp() {}

    public static String ours() {
        return of(ProcessHandle.current().pid());
    }

    /** That of another process of this user and machine. */
    public static String of(long pid) {
        String owner = pid + " " + System.getProperty("user.name") + " " + MACHINE;
        return HexFormat.of().toHexDigits((int) pid)
                + UUID.nameUUIDFromBytes(owner.getBytes(UTF_8)).toString().substring(0, 8);
    }

    /** False for another user's or machine's, and while any process has that id. */
    public static boolean isDead(String stamp) {
        long pid = HexFormat.fromHexDigitsToLong(stamp, 0, 8);
        return !MACHINE.isEmpty()
                && stamp.equals(of(pid))
                && ProcessHandle.of(pid).isEmpty();
    }

    /** A process id means something only in one boot and one namespace. Cloned machines share all their other names. */
    private static String machine() {
        try {
            if (Platform.HAS_PROC) {
                try (InputStream boot = new FileInputStream("/proc/sys/kernel/random/boot_id")) {
                    return new String(boot.readAllBytes(), UTF_8)
                            + Files.readSymbolicLink(Path.of("/proc/self/ns/pid"));
                }
            }
            Set<String> addresses = new TreeSet<>();
            for (NetworkInterface card : Collections.list(NetworkInterface.getNetworkInterfaces())) {
                byte[] address = card.getHardwareAddress();
                // One with the second bit set was made up locally, and is neither unique nor lasting.
                if (address != null && address.length > 0 && (address[0] & 2) == 0) {
                    addresses.add(HexFormat.of().formatHex(address));
                }
            }
            return String.join(" ", addresses);
        } catch (IOException e) {
            return "";
        }
    }
}
