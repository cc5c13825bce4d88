/** How to start, reach, freeze and stop the thing under test. Ends only processes that it started. */
package dev.mcprace.target;
