/** Valid tool arguments from a JSON Schema, by jqwik. No jqwik type leaves this package. */
package dev.mcprace.generate;
