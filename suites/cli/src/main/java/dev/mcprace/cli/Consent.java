package dev.mcprace.cli;

import static java.util.stream.Collectors.joining;

import dev.mcprace.base.SetupException;
import dev.mcprace.report.FindingFile;
import dev.mcprace.report.Lines;
import dev.mcprace.report.Secrets;
import dev.mcprace.report.Withheld;
import dev.mcprace.world.TargetSpec;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps a finding from elsewhere from running anything that the user has neither given nor agreed to. */
final class Consent {
    private final TargetSpec given;
    private final boolean setupGiven;
    /** Those that the user has given, which need no consent where a finding holds them too. */
    private final Set<String> ownCommands = new HashSet<>();

    Consent(TargetSpec given, @Nullable Configuration configuration, @Nullable String verify) {
        this.given = given;
        this.setupGiven = configuration != null;
        if (configuration != null) {
            ownCommands.addAll(configuration.invariantTexts());
            configuration
                    .operations()
                    .forEach(operation -> ownCommands.add(operation
                            .params()
                            .path("command")
                            .asText(operation.params().path("url").asText())));
        }
        ownCommands.add(Objects.toString(verify, ""));
        ownCommands.addAll(given.backends().upstreams().values());
        given.backends()
                .databases()
                .forEach(database -> Stream.of(
                                Secrets.withoutPassword(database.source()), database.image(), database.migrate())
                        .filter(Objects::nonNull)
                        .forEach(ownCommands::add));
    }

    void require(Path path, FindingFile finding) {
        boolean targetGiven = given.launched() || given.url() != null;
        List<String> effects = finding.effects(targetGiven, setupGiven).stream()
                .filter(effect -> !ownCommands.contains(Withheld.refilled(effect, given.env())))
                .toList();
        if (effects.isEmpty()) {
            return;
        }
        String question = path + " was not saved by this user, or has been changed. Replaying it would use:\n"
                + effects.stream()
                        .map(effect -> "  " + Lines.inert(effect) + "\n")
                        .collect(joining());
        if (!Console.confirms(question)) {
            throw new SetupException(question + "Add --trust to allow that"
                    + (targetGiven ? "." : ", or give the target yourself, or with --settings."));
        }
    }
}
