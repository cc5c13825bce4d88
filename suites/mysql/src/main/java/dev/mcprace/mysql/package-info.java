/** MariaDB and MySQL as a state store: their servers, copies of a template, their rows, and their wire protocol. */
package dev.mcprace.mysql;
