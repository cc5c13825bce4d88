package dev.mcprace.target;

import dev.mcprace.world.Hook;
import java.util.Comparator;
import java.util.List;

/** Several hooks as one, since a wrapper and the server behind it may each have their own. */
final class Hooks implements Hook {
    private final List<Hook> all;
    private volatile List<Hook> active = List.of();

    Hooks(Hook... all) {
        this.all = List.of(all);
    }

    @Override
    public boolean begin(String point, boolean truncated, long millis) {
        end();
        active = all.stream()
                .filter(hook -> hook.begin(point, truncated, millis))
                .toList();
        return !active.isEmpty();
    }

    @Override
    public boolean inside() {
        return all.stream().anyMatch(Hook::inside);
    }

    @Override
    public void admit(String call, long horizonMillis) {
        active.forEach(hook -> hook.admit(call, horizonMillis));
    }

    @Override
    public Activity activity() {
        return active.stream()
                .map(Hook::activity)
                .min(Comparator.naturalOrder())
                .orElse(Activity.UNSEEN);
    }

    @Override
    public List<String> excuses() {
        return all.stream().flatMap(hook -> hook.excuses().stream()).toList();
    }

    @Override
    public List<Seen> take() {
        return active.stream().flatMap(hook -> hook.take().stream()).toList();
    }

    @Override
    public void release() {
        active.forEach(Hook::release);
    }

    @Override
    public void end() {
        active.forEach(Hook::end);
        active = List.of();
    }
}
