package dev.mcprace.workload;

import dev.mcprace.scenario.Scenario;
import java.util.List;
import java.util.function.Function;

/** A generator of one kind of scenario. */
public interface Workload {
    /**
     * One variety of the workload. The search shares its time between arms by weight, so that a slow one cannot starve
     * the rest.
     */
    record Arm(String name, double weight, boolean usesBatches, boolean early, Function<Planner, Scenario> plan) {
        public static Arm of(String name, double weight, Function<Planner, Scenario> plan) {
            return new Arm(name, weight, false, false, plan);
        }

        /** For an arm whose first scenario tells most of what it can, so that even a short run gets to it. */
        static Arm early(String name, double weight, Function<Planner, Scenario> plan) {
            return new Arm(name, weight, false, true, plan);
        }

        static Arm batched(String name, double weight, Function<Planner, Scenario> plan) {
            return new Arm(name, weight, true, false, plan);
        }
    }

    /** What {@code --suite} calls it. */
    String name();

    /** The arms that apply to this server. */
    List<Arm> arms(ServerModel model);

    /** What a server must have for any arm to apply. */
    default String requirement() {
        return "a call that it accepts";
    }
}
