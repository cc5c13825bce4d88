/** Seeded draws from jqwik, and valid tool arguments from a JSON Schema. */
package dev.mcprace.generate;
