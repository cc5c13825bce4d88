/** The command line. It parses options, calls the core and prints; it decides nothing about servers. */
package dev.mcprace.cli;
