package dev.mcprace.cli;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.Tag;

/** Marks a test that starts a process or opens a socket. {@code scripts/test --fast} leaves these out. */
@Tag("process")
@Retention(RetentionPolicy.RUNTIME)
@interface RealProcesses {}
