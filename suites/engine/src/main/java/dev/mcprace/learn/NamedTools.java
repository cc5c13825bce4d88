package dev.mcprace.learn;

import dev.mcprace.base.Text;
import dev.mcprace.catalog.Tool;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.FurthestAttempt;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A call that does nothing may say, in any language, which tool has to come first. */
record NamedTools(TriedCalls trials, SoloCalls soloCalls) {
    private static final int MOST = 2;

    Stream<CallTemplate> after(Lead lead) {
        return Optional.ofNullable(lead.refusal())
                .map(Refusal::words)
                .or(() -> soloCalls.furthest(lead.tool(), true).map(FurthestAttempt::reply))
                .stream()
                .flatMap(words -> after(lead.draft(), words, List.copyOf(trials.templates)));
    }

    /** The call after the first that works of each write which these words name. A name of one word may be there by chance. */
    static Stream<CallTemplate> after(CallTemplate draft, String words, List<CallTemplate> known) {
        return CallTemplate.byTool(known.stream()
                        .filter(call -> call.callsTool()
                                && call.accepted()
                                && call.solo().writes()
                                && !call.key().equals(draft.key())
                                && !Tool.erases(call.tool())
                                && draft.prerequisites().stream()
                                        .noneMatch(first -> first.key().equals(call.key())))
                        .toList())
                .stream()
                .map(own -> own.get(0))
                .filter(call -> names(words, call.params().path("name").asText()))
                .limit(MOST)
                .map(first -> draft.after(Stream.concat(draft.prerequisites().stream(), Stream.of(first))
                        .toList()));
    }

    private static boolean names(String words, String tool) {
        return words.contains(tool)
                && Text.words(tool).size() > 1
                && Pattern.compile("\\b" + Pattern.quote(tool) + "\\b")
                        .matcher(words.replace("\\n", " "))
                        .find();
    }
}
