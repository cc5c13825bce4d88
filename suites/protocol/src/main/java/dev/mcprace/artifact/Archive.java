package dev.mcprace.artifact;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.mcprace.base.Json;
import dev.mcprace.base.Limit;
import dev.mcprace.wire.Markers;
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
    private static final int LONGEST_PARSED = 8000;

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
                members.put(entry.getName(), value(entry.getName(), member));
            }
        } catch (IOException | IllegalArgumentException e) {
            return broken(String.valueOf(e.getMessage()));
        }
        return new Content("ZIP", Json.object().setAll(members), "");
    }

    /** Most of an office document is styles that no call touches. The sum is in letters, or it would be taken for an id. */
    private static JsonNode value(String name, byte[] member) {
        if (member.length <= LONGEST_PARSED
                || !Markers.in(new String(member, StandardCharsets.ISO_8859_1)).isEmpty()) {
            return Content.of(name, member).value();
        }
        StringBuilder sum = new StringBuilder("checksum ");
        Integer.toUnsignedString(Arrays.hashCode(member))
                .chars()
                .forEach(digit -> sum.append((char) (digit - '0' + 'a')));
        return TextNode.valueOf(sum.toString());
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
