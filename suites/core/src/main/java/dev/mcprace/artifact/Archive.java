package dev.mcprace.artifact;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Limit;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** Reads a ZIP file, which is what office documents are, as the contents of its members. */
final class Archive {
    private static final byte[] MAGIC = {'P', 'K', 3, 4};
    private static final String END = "PK\u0005\u0006";
    private static final int END_BYTES = 22;

    private Archive() {}

    static boolean isArchive(byte[] bytes) {
        return bytes.length >= MAGIC.length && Arrays.equals(bytes, 0, MAGIC.length, MAGIC, 0, MAGIC.length);
    }

    static Content read(byte[] bytes) {
        if (!endsWithItsDirectory(bytes)) {
            return broken("it does not end in its directory");
        }
        Map<String, JsonNode> members = new TreeMap<>();
        long bytesLeft = Limit.FILE_BYTES.get() / 8;
        try (ZipInputStream zip = new ZipInputStream(new ByteArrayInputStream(bytes), StandardCharsets.ISO_8859_1)) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                byte[] member = zip.readNBytes((int) bytesLeft);
                bytesLeft -= member.length;
                if (bytesLeft == 0 || members.size() >= Limit.FILES.get()) {
                    return Content.opaque("large archive");
                }
                members.put(entry.getName(), Content.of(entry.getName(), member).value());
            }
        } catch (IOException | IllegalArgumentException e) {
            return broken(String.valueOf(e.getMessage()));
        }
        return new Content("ZIP", Json.object().setAll(members), "");
    }

    /** A reader of the members alone would miss a cut, or the tail of a longer file. */
    private static boolean endsWithItsDirectory(byte[] bytes) {
        int end = new String(bytes, StandardCharsets.ISO_8859_1).lastIndexOf(END);
        return end >= 0
                && end + END_BYTES <= bytes.length
                && end
                                + END_BYTES
                                + ByteBuffer.wrap(bytes)
                                        .order(java.nio.ByteOrder.LITTLE_ENDIAN)
                                        .getChar(end + END_BYTES - 2)
                        == bytes.length;
    }

    private static Content broken(String why) {
        return new Content(Content.OPAQUE, TextNode.valueOf("unreadable archive"), why);
    }
}
