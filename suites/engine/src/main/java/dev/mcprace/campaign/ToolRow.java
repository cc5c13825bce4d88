package dev.mcprace.campaign;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.mcprace.model.CallClass;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * What became of one listed tool, or of one of its actions.
 *
 * @param callClass what a hook saw of its calls
 * @param reason why it is not done
 */
public record ToolRow(
        String tool, boolean writes, @JsonProperty("class") CallClass callClass, Status status, String reason) {
    public enum Status {
        DONE,
        /** The user has left it out. */
        WAIVED,
        /** Safety has. */
        WITHHELD,
        GAP;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** One for each tool that has a duty, or a reason for having none. */
    public static List<ToolRow> of(CampaignResult result, Function<Gap, String> reason) {
        Map<String, Gap> gaps = new HashMap<>();
        result.gaps().stream()
                .filter(gap -> gap.duty().aboutTools())
                .forEach(gap -> gaps.putIfAbsent(gap.subject(), gap));
        Map<String, ToolRow> rows = new TreeMap<>();
        result.untestedTools()
                .forEach(
                        (tool, why) -> rows.put(tool, new ToolRow(tool, false, CallClass.UNKNOWN, Status.WAIVED, why)));
        for (Duty duty : result.duties().all()) {
            if (duty.kind() == Duty.Kind.WRITE || duty.kind() == Duty.Kind.READ) {
                String tool = duty.names().get(0);
                Gap gap = gaps.get(tool);
                rows.put(
                        tool,
                        new ToolRow(
                                tool,
                                duty.kind() == Duty.Kind.WRITE,
                                result.stats().classes().getOrDefault(tool, CallClass.UNKNOWN),
                                duty.obstacle() == Duty.Obstacle.WITHHELD
                                        ? Status.WITHHELD
                                        : gap == null ? Status.DONE : Status.GAP,
                                gap == null ? duty.detail() : reason.apply(gap)));
            }
        }
        return List.copyOf(rows.values());
    }
}
