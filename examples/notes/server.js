// A notes server with a race, for docs/tutorial.md. It needs no packages.
import { readFile, writeFile } from "node:fs/promises";
import { createInterface } from "node:readline";

const file = `${process.env.DATA_DIR}/notes.json`;
const load = () => readFile(file, "utf8").then(JSON.parse, () => []);


const tools = {
  list_notes: async () => JSON.stringify(await load()),
  async add_note({ title }) {
    await writeFile(file, JSON.stringify([...(await load()), title]));
    return "saved";
  },
};

function call(name, input) {
  if (!Object.hasOwn(tools, name)) throw new Error(`Unknown tool: ${name}`);
  return tools[name](input);
}

const methods = {
  initialize: () => ({ protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo: { name: "notes", version: "1" } }),
  ping: () => ({}),
  "tools/list": () => ({
    tools: [
      { name: "list_notes", inputSchema: { type: "object" }, annotations: { readOnlyHint: true } },
      { name: "add_note", inputSchema: { type: "object", properties: { title: { type: "string" } }, required: ["title"] } },
    ],
  }),
  "tools/call": async (params) => ({ content: [{ type: "text", text: await call(params.name, params.arguments) }] }),
};

createInterface({ input: process.stdin }).on("line", async (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  const outcome = await Promise.resolve()
    .then(() => methods[method](params))
    .then(
      (result) => ({ result }),
      (error) => ({ error: { code: method in methods ? -32603 : -32601, message: error.message } }),
    );
  console.log(JSON.stringify({ jsonrpc: "2.0", id, ...outcome }));
});
