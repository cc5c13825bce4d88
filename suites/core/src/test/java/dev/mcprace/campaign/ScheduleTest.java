package dev.mcprace.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mcprace.catalog.Profiles;
import dev.mcprace.history.Transport;
import dev.mcprace.wire.Revision;
import dev.mcprace.workload.Endpoint;
import dev.mcprace.workload.ServerModel;
import dev.mcprace.workload.StateFacts;
import dev.mcprace.workload.Workload;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ScheduleTest {
    private record TwoArms(String name) implements Workload {
        @Override
        public List<Arm> arms(ServerModel model) {
            return List.of(
                    new Arm("early", 3, false, true, planner -> planner.scenario(name)),
                    Arm.of("heavy", 14, planner -> planner.scenario(name)));
        }
    }

    private final Schedule schedule = new Schedule(
            List.of(new TwoArms("state")),
            new ServerModel(
                    new Endpoint(Revision.V2025_11_25, Transport.STDIO, null, false, false, true, false, false),
                    List.of(),
                    Profiles.of(List.of()),
                    StateFacts.NONE),
            new Settings(null, null, Duration.ofMinutes(1), 1, Set.of(), null, null, Grading.DEFAULT, false, null));

    private String take() {
        Schedule.Turn turn = schedule.next().orElseThrow();
        schedule.plan(turn);
        turn.charge(1_000_000, false);
        return turn.name();
    }

    @Test
    void anEarlyArmIsRepeatedAFewTimesAndThenWaitsItsTurn() {
        assertThat(take()).isEqualTo("state (early)");

        schedule.repeatEarlyArms("state");

        assertThat(Stream.generate(this::take).limit(4))
                .containsExactly("state (early)", "state (early)", "state (early)", "state (heavy)");
    }

    @Test
    void anotherWorkloadsArmsAreNotRepeated() {
        take();

        schedule.repeatEarlyArms("ids");

        assertThat(take()).isEqualTo("state (heavy)");
    }
}
