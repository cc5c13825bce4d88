/** The adapters that come with the kit. */
package dev.mcprace.jcstress.adapters;
