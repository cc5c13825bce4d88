package dev.mcprace.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.mcprace.artifact.Content;
import dev.mcprace.artifact.Snapshot;
import dev.mcprace.base.Json;
import dev.mcprace.world.Secret;
import dev.mcprace.world.SecretNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The secrets of the {@code start-folder}: all that a private file holds, and what looks like a secret in the others. */
final class StartingFiles {
    /** Settings such as these are all over a report for other reasons. */
    private static final Pattern COMMONPLACE = Pattern.compile("[A-Z]?[a-z]{1,15}|127\\.0\\.0\\.1");

    private static final Pattern ASSIGNMENT = Pattern.compile("(?:export )?[\\w.-]+ *[:=] *([\"']?)(.+?)\\1(?: +#.*)?");
    private static final int LARGEST_ENCODED = 1 << 20;

    private final Map<String, byte[]> privateFiles = new HashMap<>();
    private final List<Secret> secrets = new ArrayList<>();

    StartingFiles(@Nullable String folder) {
        if (folder == null) {
            return;
        }
        Path root = Path.of(folder);
        Snapshot snapshot = Snapshot.of(root);
        Map<String, Content> contents = snapshot.contents();
        snapshot.files().forEach((name, bytes) -> {
            Content content = contents.get(name);
            boolean isPrivate = SecretNames.ofFile(name) || isOwnersOnly(root, root.resolve(name));
            if (isPrivate) {
                privateFiles.put(name, bytes);
            }
            if (content == null) {
                return;
            }
            secrets.addAll(new SecretFinder(name).inArguments(content.value()).found());
            if (isPrivate) {
                Stream.concat(values(content).filter(value -> !contents.containsKey(value)), encoded(bytes))
                        .forEach(value -> secrets.add(new Secret(name, "", value)));
            }
        });
    }

    /** By its own mode, or by that of a folder between it and the root. */
    private static boolean isOwnersOnly(Path root, Path file) {
        try {
            for (Path path = file; path != null && !path.equals(root); path = path.getParent()) {
                if (Collections.disjoint(
                        Files.getPosixFilePermissions(path),
                        Set.of(PosixFilePermission.GROUP_READ, PosixFilePermission.OTHERS_READ))) {
                    return true;
                }
            }
            return false;
        } catch (UnsupportedOperationException noModes) {
            return false;
        } catch (IOException unknown) {
            return true;
        }
    }

    /** The pieces in which a tool may give the file back. */
    private static Stream<String> values(Content content) {
        if (content.structured()) {
            return Json.leaves(content.value()).values().stream()
                    .map(JsonNode::asText)
                    .filter(COMMONPLACE.asMatchPredicate().negate());
        }
        return content.format().equals(Content.OPAQUE)
                ? Stream.empty()
                : content.value()
                        .asText()
                        .lines()
                        .map(String::strip)
                        .flatMap(line -> Stream.concat(
                                Stream.of(line),
                                Stream.of(ASSIGNMENT.matcher(line))
                                        .filter(Matcher::matches)
                                        .map(assignment -> assignment.group(2))
                                        .filter(COMMONPLACE.asMatchPredicate().negate())));
    }

    /** As a resource's blob. */
    private static Stream<String> encoded(byte[] bytes) {
        return bytes.length > LARGEST_ENCODED
                ? Stream.empty()
                : Stream.of(Base64.getEncoder().encodeToString(bytes));
    }

    List<Secret> secrets() {
        return secrets;
    }

    /** With a notice in place of each private file, its journals and backups, and its copies. */
    Snapshot withoutPrivate(Snapshot left) {
        Map<String, byte[]> notices = new HashMap<>();
        left.files().forEach((name, bytes) -> {
            if (privateFiles.entrySet().stream()
                    .anyMatch(file -> name.startsWith(file.getKey())
                            || (bytes.length > 0 && Arrays.equals(bytes, file.getValue())))) {
                notices.put(name, (Secrets.WITHHELD + "\n").getBytes(UTF_8));
            }
        });
        return left.plus(notices);
    }
}
