/** The files that a server leaves in its scratch folder: copying them at rest, and reading what they mean. */
package dev.mcprace.artifact;
