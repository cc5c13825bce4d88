package dev.mcprace.artifact;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.zip.DeflaterInputStream;

/**
 * A git repository with something for each command to act on: a commit, a second branch that is one commit ahead, a staged
 * file, a changed one, an untracked one and a remote. Its author is set, since git has no other in a scratch home.
 */
final class SampleRepository {
    private static final String AUTHOR = "mcprace <mcprace@example.invalid> 1577836800 +0000";
    private static final int FILE_MODE = 0100644;

    /**
     * It is its own remote, so nothing leaves the folder. That is named, since "." may be the user's project. A pull brings the second branch, a push makes a third, and a rebase
     * puts the changed files aside.
     */
    private static final String CONFIG = """
            [core]
            \trepositoryformatversion = 0
            [user]
            \tname = mcprace
            \temail = mcprace@example.invalid
            [remote "origin"]
            \turl = ../%s
            \tfetch = +refs/heads/*:refs/remotes/origin/*
            \tpush = refs/heads/main:refs/heads/pushed
            [branch "main"]
            \tremote = origin
            \tmerge = refs/heads/%s
            [rebase]
            \tautoStash = true
            """;

    private final Map<String, byte[]> files = new TreeMap<>();

    private SampleRepository() {}

    /** The word names the second branch, and stands in the changed file. */
    static Map<String, byte[]> files(String changed, String word) {
        SampleRepository made = new SampleRepository();
        SortedMap<String, String> tracked = new TreeMap<>(Map.of(changed, word + " text\n"));
        String first = made.commit(tracked, "");
        SortedMap<String, String> branch = new TreeMap<>(tracked);
        branch.put("branch.txt", "on a branch\n");
        made.put(".git/refs/heads/main", first + "\n");
        made.put(".git/refs/heads/" + word, made.commit(branch, "parent " + first + "\n") + "\n");
        made.put(".git/HEAD", "ref: refs/heads/main\n");
        made.put(".git/config", CONFIG.formatted(Samples.name(Samples.REPOSITORY), word));
        tracked.put("staged.txt", "staged\n");
        made.index(tracked);
        tracked.forEach(made::put);
        made.put(changed, word + " text\nsecond line\n");
        made.put("untracked.txt", "untracked\n");
        return made.files;
    }

    private void put(String name, String text) {
        files.put(name, text.getBytes(UTF_8));
    }

    private String commit(SortedMap<String, String> tracked, String parents) {
        ByteArrayOutputStream tree = new ByteArrayOutputStream();
        tracked.forEach((name, text) -> {
            tree.writeBytes((Integer.toOctalString(FILE_MODE) + " " + name + "\0").getBytes(UTF_8));
            tree.writeBytes(object("blob", text.getBytes(UTF_8)));
        });
        String header = "tree " + HexFormat.of().formatHex(object("tree", tree.toByteArray())) + "\n" + parents;
        return HexFormat.of()
                .formatHex(object(
                        "commit",
                        (header + "author " + AUTHOR + "\ncommitter " + AUTHOR + "\n\nSample\n").getBytes(UTF_8)));
    }

    /** Stores a loose object, and gives its id. */
    private byte[] object(String type, byte[] content) {
        byte[] header = (type + " " + content.length + "\0").getBytes(UTF_8);
        byte[] whole = ByteBuffer.allocate(header.length + content.length)
                .put(header)
                .put(content)
                .array();
        byte[] id = sha1(whole);
        String name = HexFormat.of().formatHex(id);
        try (InputStream packed = new DeflaterInputStream(new ByteArrayInputStream(whole))) {
            files.put(".git/objects/" + name.substring(0, 2) + "/" + name.substring(2), packed.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return id;
    }

    /** In version 2, with no times or inodes, so that git compares the contents. */
    private void index(SortedMap<String, String> staged) {
        ByteBuffer index =
                ByteBuffer.allocate(1024).put("DIRC".getBytes(UTF_8)).putInt(2).putInt(staged.size());
        staged.forEach((name, text) -> index.put(new byte[24])
                .putInt(FILE_MODE)
                .put(new byte[8])
                .putInt(text.length())
                .put(object("blob", text.getBytes(UTF_8)))
                .putShort((short) name.length())
                .put(name.getBytes(UTF_8))
                .put(new byte[8 - (62 + name.length()) % 8]));
        index.put(sha1(Arrays.copyOf(index.array(), index.position())));
        files.put(".git/index", Arrays.copyOf(index.array(), index.position()));
    }

    private static byte[] sha1(byte[] bytes) {
        try {
            return MessageDigest.getInstance("SHA-1").digest(bytes);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
