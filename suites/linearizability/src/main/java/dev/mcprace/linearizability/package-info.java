/**
 * A linearizability checker. A <em>history</em> is a list of {@link dev.mcprace.linearizability.Operation}s, each with
 * the time it began and ended. It is <em>linearizable</em> under a {@link dev.mcprace.linearizability.Model} if the
 * operations can be put in one order that the model allows and that never moves an operation ahead of one which had
 * ended before it began. The package depends on the JDK alone.
 */
package dev.mcprace.linearizability;
