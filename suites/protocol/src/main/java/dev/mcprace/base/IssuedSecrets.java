package dev.mcprace.base;

import java.util.Collections;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;

/** The tokens and passwords that came to be during a run. They are withheld from output like those that the user gave. */
public final class IssuedSecrets {
    private static final Set<String> VALUES = new CopyOnWriteArraySet<>();

    private IssuedSecrets() {}

    public static String add(String value) {
        VALUES.add(value);
        Text.neverClip(value);
        return value;
    }

    /** It only grows. */
    public static Set<String> all() {
        return Collections.unmodifiableSet(VALUES);
    }
}
