package dev.mcprace.campaign;

import dev.mcprace.history.Exchange;
import dev.mcprace.workload.UserScenarios;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Open duties, by the tool or the workload that they are about. That is what a baseline accepts, since which pairs of a
 * tool are left differs from run to run.
 *
 * @param id such as {@code tool add_note}, {@code pairs add_note} or {@code probe cancel}
 * @param subject the tool or the workload
 * @param duty the first of them
 */
public record Gap(String id, String subject, Duty duty) {
    static Stream<Gap> of(Duty duty) {
        String first = duty.names().get(0);
        return switch (duty.kind()) {
            case WRITE, READ -> Stream.of(new Gap("tool " + first, first, duty));
            case PROMPT, INVARIANT, OPERATION, SUSPICION ->
                Stream.of(new Gap(duty.kind().name().toLowerCase(Locale.ROOT) + " " + first, first, duty));
            case PAIR ->
                duty.names().stream()
                        .distinct()
                        .filter(name -> !Exchange.isProtocol(name))
                        .map(tool -> new Gap("pairs " + tool, tool, duty));
            case PROBE ->
                Stream.of(
                        first.equals(UserScenarios.NAME)
                                ? new Gap(
                                        "scenario " + duty.names().get(1).replaceFirst(" in [\\d-]+$", ""), first, duty)
                                : new Gap("probe " + first, first, duty));
        };
    }

    /** As a report names it. */
    public String shown() {
        return switch (duty.kind()) {
            case WRITE, READ, PAIR -> subject;
            case PROBE -> subject.equals(UserScenarios.NAME) ? id : subject;
            case PROMPT, INVARIANT, OPERATION -> id;
            case SUSPICION -> "suspected " + subject;
        };
    }
}
