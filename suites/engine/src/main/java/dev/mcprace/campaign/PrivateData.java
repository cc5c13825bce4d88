package dev.mcprace.campaign;

import dev.mcprace.check.UserViews;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Says so if all users were told the same. A server may rightly share everything, so that is a gap only where its
 * database has policies, which show that it means not to.
 */
final class PrivateData {
    private static final String SAME = "read differed between the users, so no data could be seen to cross";

    private PrivateData() {}

    static void account(UserViews users, BooleanSupplier rowPolicies, Coverage coverage) {
        if (!users.compared()) {
            return;
        }
        Duty duty = Duty.of(Duty.Kind.PROBE, List.of("private-data", "a read differs by user"), 1);
        if (users.differ()) {
            // It closes the gap of any other job.
            coverage.duties.add(duty.closed());
        } else if (rowPolicies.getAsBoolean()) {
            coverage.duties.add(duty.blocked(
                    Duty.Obstacle.REFUSED,
                    "no " + SAME
                            + ", although the database has row-level security. Connect as a role that it binds, and give users whose rows differ",
                    ""));
        } else {
            coverage.note("No " + SAME + ". If they should have data of their own, give each some.");
        }
    }
}
