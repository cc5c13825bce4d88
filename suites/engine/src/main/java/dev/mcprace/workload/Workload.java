package dev.mcprace.workload;

import dev.mcprace.model.ServerModel;
import java.util.List;

/** One kind of scenario. */
public interface Workload {
    /** What {@code --suite} calls it. */
    String name();

    /** The shapes that it aims at, as far as they apply to this server. */
    List<Generator> generators(ServerModel model);

    /** What it can add to the scenarios of any workload. */
    default List<Variation> variations(ServerModel model) {
        return List.of();
    }

    /** Whether its rules are all warnings. Then it comes after the duties, and is one only if {@code --suite} names it. */
    default boolean onlyWarns() {
        return false;
    }

    /** Whether a further revision can differ in what it tests. Framing, processes and stores are the same in all. */
    default boolean differsByRevision() {
        return !onlyWarns();
    }

    /** What a server must have for any generator to apply. */
    default String requirement() {
        return "a call that it accepts";
    }
}
