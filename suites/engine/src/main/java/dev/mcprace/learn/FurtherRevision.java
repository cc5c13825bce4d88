package dev.mcprace.learn;

import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Cases;
import dev.mcprace.model.Endpoint;
import dev.mcprace.model.Profiles;
import dev.mcprace.model.Replies;
import dev.mcprace.model.ServerModel;
import dev.mcprace.model.StateFacts;
import dev.mcprace.model.ToolFacts;
import dev.mcprace.world.Deadline;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Makes the calls of a model again in another revision. State does not depend on the revision, so it is left to the first. */
record FurtherRevision(Endpoint endpoint, CallSearch search, Profiles bare) {
    ServerModel model(ServerModel first, Deadline deadline) {
        Deadline softDeadline = deadline.share(0.25);
        Deadline last = deadline.share(0.8);
        boolean many = endpoint.catalog().tools().size() > TriedCalls.MANY_TOOLS;
        Set<List<Object>> taken = new HashSet<>();
        // Among many tools, a further call of one is news to the protocol only if it has other traits.
        List<CallTemplate> known = first.where(template -> template.method().equals("tools/call")
                && template.callsTool()
                && template.accepted()
                && !template.is(CallTemplate.Trait.GIVEN)
                && (taken.add(List.of(template.key(), template.traits())) || !many));
        search.begin(known, softDeadline, last);
        search.improve(tool -> known.stream().noneMatch(template -> template.calls(tool)), softDeadline, last);
        List<CallTemplate> templates = search.finish(tool -> true, key -> false, softDeadline, last);
        // Only a whole tool is known to have been accepted in the first revision.
        search.untested.keySet().removeIf(label -> !bare.tools().containsKey(label));
        Profiles own = search.soloCalls.log.profiles(bare, key -> false);
        Map<String, Replies> replies = new LinkedHashMap<>(own.replies());
        first.profiles()
                .replies()
                .forEach((key, kinds) ->
                        replies.merge(key, kinds, (here, there) -> there.writes() ? there : there.plus(here)));
        return new ServerModel(
                endpoint,
                templates,
                own.withReplies(replies),
                StateFacts.NONE,
                ToolFacts.NONE,
                search.untested,
                List.of(),
                Cases.NONE);
    }
}
