/**
 * What stands behind a real server: its database and its upstream APIs, each behind a relay that sees and holds what
 * the server sends. No driver is here; each kind of database is a {@code DatabaseEngine} service.
 */
package dev.mcprace.backend;
