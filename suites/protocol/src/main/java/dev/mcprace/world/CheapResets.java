package dev.mcprace.world;

import java.util.Optional;

/**
 * New servers without a cold start: forks of a Python process, or reloads of a Node.js server's own modules. One is in use
 * at a time. That they act like cold servers is for the caller to prove.
 */
public interface CheapResets {
    CheapResets NONE = new CheapResets() {
        @Override
        public void prepare(Instance cold, long startMillis) {}

        @Override
        public boolean possible() {
            return false;
        }

        @Override
        public Optional<Instance> next() {
            return Optional.empty();
        }

        @Override
        public void giveUp(String why) {}

        @Override
        public String hazard() {
            return "";
        }
    };

    /** Gets them ready in the background, if this server, which took this long to start, has a runtime that allows them. */
    void prepare(Instance cold, long startMillis);

    /** They are proved, and many are to come, so it may pay to make each while the one before is in use. */
    default void expectMany() {}

    /** Whether they have been prepared, and nothing has spoken against them yet. */
    boolean possible();

    /** Whether each has pipes and an exit of its own, as a fork has. */
    default boolean ownPipes() {
        return false;
    }

    /** A server that has served nothing, on the starting files. It is retired like any other. */
    Optional<Instance> next();

    /** Ends them for good, and with them any such server that is up. */
    void giveUp(String why);

    /** What the server has that made us give them up, such as "a thread". Empty if nothing is known. */
    String hazard();
}
