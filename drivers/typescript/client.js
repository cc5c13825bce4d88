// A driver for @modelcontextprotocol/client 2.
import { auth, Client, SSEClientTransport, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Login } from "./login.js";
import { sample, serve } from "./serve.js";

const client = new Client({ name: "@modelcontextprotocol/client", version: "2" }, { capabilities: { sampling: {} } });
client.setRequestHandler("sampling/createMessage", sample);

serve({
  oauth: async () => ({}),
  async connect({ command, url, transport, revision, oauth }) {
    client.setVersionNegotiation({ mode: revision >= "2026" ? { pin: revision } : "legacy" });
    if (oauth) {
      const authProvider = await new Login().perform((provider, authorizationCode) => auth(provider, { serverUrl: url, authorizationCode }));
      return client.connect(new StreamableHTTPClientTransport(new URL(url), { authProvider }));
    }
    if (command) return client.connect(new StdioClientTransport({ command: command[0], args: command.slice(1) }));
    return client.connect(new (transport === "sse" ? SSEClientTransport : StreamableHTTPClientTransport)(new URL(url)));
  },
  call: (call, onprogress) => client.callTool({ name: call.tool, arguments: call.arguments }, { timeout: call.timeoutMs, onprogress }),
  tools: () => client.listTools(),
  close: () => client.close(),
});
