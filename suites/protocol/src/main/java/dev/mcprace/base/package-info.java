/** The few helpers that every layer needs: JSON, threads, folders and the two ways a run stops early. */
package dev.mcprace.base;
