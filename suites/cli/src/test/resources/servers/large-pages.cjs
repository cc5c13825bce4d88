// Gives overlapping callers the page of the last one, and each page is 20 MB.
const { createInterface } = require("node:readline");
const { setTimeout: sleep } = require("node:timers/promises");

const body = " word".repeat(4_000_000);
const inputSchema = { type: "object", properties: { title: { type: "string" } }, required: ["title"] };
let current;

const methods = {
  initialize: () => ({
    protocolVersion: "2025-11-25",
    capabilities: { tools: {} },
    serverInfo: { name: "pages", version: "1" },
  }),
  ping: () => ({}),
  "tools/list": () => ({ tools: [{ name: "show", inputSchema, annotations: { readOnlyHint: true } }] }),
  async "tools/call"(call) {
    current = call.arguments.title;
    await sleep(20);
    return { content: [{ type: "text", text: current + body }] };
  },
};

createInterface({ input: process.stdin }).on("line", async (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  const outcome = methods[method] ? { result: await methods[method](params) } : { error: { code: -32601, message: method } };
  console.log(JSON.stringify({ jsonrpc: "2.0", id, ...outcome }));
});
