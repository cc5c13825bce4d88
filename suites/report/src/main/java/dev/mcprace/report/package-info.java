/** Everything that is printed or stored. Secrets are scrubbed here, on the way out, and nowhere else. */
package dev.mcprace.report;
