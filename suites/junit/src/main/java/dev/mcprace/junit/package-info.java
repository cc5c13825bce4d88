/** mcprace from a Java test. This package and {@code dev.mcprace.linearizability} are the public Java API. */
package dev.mcprace.junit;
