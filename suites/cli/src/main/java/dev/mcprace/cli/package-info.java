/** The command line. It parses options, calls the engine and prints; it decides nothing about servers. */
package dev.mcprace.cli;
