/** A double that keeps state, made from an OpenAPI description. It uses the parser's own Jackson, since ours may be relocated. */
package dev.mcprace.openapi;
