package dev.mcprace.campaign;

import dev.mcprace.learn.Learner;
import dev.mcprace.model.SavedModel;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Lets the first job learn the server, starting from what an earlier run saved, and hands its model to the others. */
public final class SharedModel {
    private final Optional<SavedModel> saved;
    final List<String> notes;
    private Learner.@Nullable Learned learned;

    /** The notes say why there is no saved model, if there should have been one. */
    public SharedModel(Optional<SavedModel> saved, List<String> notes) {
        this.saved = saved;
        this.notes = notes;
    }

    public static SharedModel none() {
        return new SharedModel(Optional.empty(), List.of());
    }

    synchronized Learner.Learned get(Function<Optional<SavedModel>, Learner.Learned> learn) {
        if (learned == null) {
            learned = learn.apply(saved);
        }
        return learned;
    }
}
