/** Redis and Valkey as a state store: their servers, their keys as rows, and their wire protocol. */
package dev.mcprace.redis;
