/** Generators of scenarios, one file for each kind. They are pure: the same seed and repertoire give the same scenario. */
package dev.mcprace.workload;
