package dev.mcprace.learn;

import dev.mcprace.catalog.Policy;
import dev.mcprace.model.CallTemplate;
import dev.mcprace.model.Cases;
import dev.mcprace.model.Hints;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the user has said that bears on learning.
 *
 * @param operations the user's own HTTP requests and commands
 * @param verify a shell command that exits 0 if {dir} is intact
 * @param state whether writes will be raced for their effect on the state
 * @param onlyCases whether only the user's own scenarios are run, so that no other tool need be learned
 */
public record LearningOptions(
        Policy policy,
        Hints hints,
        List<CallTemplate> operations,
        @Nullable String verify,
        boolean state,
        Cases cases,
        boolean onlyCases) {}
