/** A kit of jcstress tests for JVM transports. {@link dev.mcprace.jcstress.Adapter} is all that an author needs. */
package dev.mcprace.jcstress;
