package dev.mcprace.target;

import dev.mcprace.base.Folders;
import dev.mcprace.base.RunStamp;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Removes the scratch folders of runs that were killed. */
final class Leftovers {
    private static final Pattern NAME = Pattern.compile("mcprace-(?:[a-z]+-)?(" + RunStamp.PATTERN + ")-[0-9a-f]+");
    private static final AtomicBoolean REMOVED = new AtomicBoolean();

    private Leftovers() {}

    static void removeOnce(Path ours) {
        if (!REMOVED.getAndSet(true)) {
            removeBeside(ours);
        }
    }

    /** Takes a folder that this run has made, whose owner the others must have. */
    static void removeBeside(Path ours) {
        try (DirectoryStream<Path> siblings = Files.newDirectoryStream(ours.resolveSibling(""), "mcprace-*")) {
            UserPrincipal user = Files.getOwner(ours);
            for (Path folder : siblings) {
                Matcher name = NAME.matcher(String.valueOf(folder.getFileName()));
                if (name.matches() && RunStamp.isDead(name.group(1)) && isFolderOf(user, folder)) {
                    Folders.delete(folder);
                }
            }
        } catch (IOException | DirectoryIteratorException e) {
            // They cost only space, and the next run tries again.
        }
    }

    private static boolean isFolderOf(UserPrincipal user, Path folder) {
        try {
            return Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)
                    && Files.getOwner(folder, LinkOption.NOFOLLOW_LINKS).equals(user);
        } catch (IOException removedMeanwhile) {
            return false;
        }
    }
}
