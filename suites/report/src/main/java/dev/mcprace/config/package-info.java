/** Reads what the user has written in YAML, with the file and the line of each mistake. */
package dev.mcprace.config;
