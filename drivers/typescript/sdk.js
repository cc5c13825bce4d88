// A driver for @modelcontextprotocol/sdk 1.
import { auth } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { CreateMessageRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { Login } from "./login.js";
import { sample, serve } from "./serve.js";

const client = new Client({ name: "@modelcontextprotocol/sdk", version: "1" }, { capabilities: { sampling: {} } });
client.setRequestHandler(CreateMessageRequestSchema, sample);

serve({
  oauth: async () => ({}),
  async connect({ command, url, transport, oauth }) {
    if (oauth) {
      const authProvider = await new Login().perform((provider, authorizationCode) => auth(provider, { serverUrl: url, authorizationCode }));
      return client.connect(new StreamableHTTPClientTransport(new URL(url), { authProvider }));
    }
    if (command) return client.connect(new StdioClientTransport({ command: command[0], args: command.slice(1) }));
    return client.connect(new (transport === "sse" ? SSEClientTransport : StreamableHTTPClientTransport)(new URL(url)));
  },
  call: (call, onprogress) => client.callTool({ name: call.tool, arguments: call.arguments }, undefined, { timeout: call.timeoutMs, onprogress }),
  tools: () => client.listTools(),
  close: () => client.close(),
});
