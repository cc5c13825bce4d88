/** Our side of each benchmark. Each main prints its numbers, and {@code scripts/bench} sets them beside the peers'. */
package dev.mcprace.bench;
