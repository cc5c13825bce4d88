/** Pure functions from evidence to suspicions, and the rules that they stand for. Nothing here touches a target. */
package dev.mcprace.check;
