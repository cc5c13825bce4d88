/** Makes two runs comparable: what a run showed, less the clocks, random ids and paths that differ every time. */
package dev.mcprace.compare;
