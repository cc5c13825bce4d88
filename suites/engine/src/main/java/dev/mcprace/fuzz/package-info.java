/** What the fuzzer learns and how it varies it. It knows scenarios and evidence, and touches no target. */
package dev.mcprace.fuzz;
