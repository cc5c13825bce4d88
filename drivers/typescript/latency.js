// The official client's median time for one call, in ms, for scripts/bench. Arguments: a URL, or the server's command.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [first, ...args] = process.argv.slice(2);
const client = new Client({ name: "bench", version: "1" });
await client.connect(first.startsWith("http:") ? new StreamableHTTPClientTransport(new URL(first)) : new StdioClientTransport({ command: first, args }));
const times = [];
for (let call = 0; call < 600; call++) {
  const began = performance.now();
  await client.callTool({ name: "echo", arguments: { text: "hello" } });
  times.push(performance.now() - began);
}
console.log(times.slice(300).sort((a, b) => a - b)[150]);
await client.close();
