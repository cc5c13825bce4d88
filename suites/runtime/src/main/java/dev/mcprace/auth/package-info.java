/** Gets, renews and attaches each user's credentials. The OAuth messages are those of the Nimbus SDK. */
package dev.mcprace.auth;
