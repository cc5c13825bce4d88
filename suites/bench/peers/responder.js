// The least that an MCP server can be: it echoes a text, and answers each read with one write.
const results = {
  initialize: (params) => ({ protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "responder", version: "1" } }),
  "tools/call": (params) => ({ content: [{ type: "text", text: params.arguments.text }] }),
};
let rest = "";
process.stdin.setEncoding("utf8").on("data", (chunk) => {
  if (!chunk.includes("\n")) return void (rest += chunk);
  const lines = (rest + chunk).split("\n");
  rest = lines.pop();
  let replies = "";
  for (const line of lines) {
    const { id, method, params } = JSON.parse(line);
    if (id !== undefined) replies += `${JSON.stringify({ jsonrpc: "2.0", id, result: results[method]?.(params) ?? {} })}\n`;
  }
  process.stdout.write(replies);
});
