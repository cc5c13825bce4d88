package dev.mcprace.backend;

import java.io.IOException;

/** Hears of what a server is about to do to the resources of a store. */
public interface Accesses {
    /** While nobody listens, a relay need not work out what a request touches. */
    boolean wanted();

    void read(String resource);

    /** Returns when the write may go on. Its form is what stays the same from one call to the next. */
    void write(String resource, String form) throws IOException;
}
