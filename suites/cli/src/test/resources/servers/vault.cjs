// Loses a note when two overlap. It needs a password and a PIN, and repeats every secret that it gets or reads.
const fs = require("node:fs");
const { createInterface } = require("node:readline");
const { setTimeout: sleep } = require("node:timers/promises");

const read = (name) => fs.readFileSync(`${process.env.DATA}/${name}`, "utf8");
const notes = () => (fs.existsSync(`${process.env.DATA}/notes.json`) ? JSON.parse(read("notes.json")) : []);
const schema = (types) => ({
  type: "object",
  properties: Object.fromEntries(Object.entries(types).map(([name, type]) => [name, { type }])),
  required: Object.keys(types),
});

const tools = {
  unlock: { inputSchema: schema({ passphrase: "string" }), run: ({ passphrase }) => `Opened with ${passphrase}` },
  add_note: {
    inputSchema: schema({ text: "string", password: "string", pin: "integer" }),
    async run({ text, password, pin }) {
      if (password !== "hunter2" || pin !== 739184) throw new Error(`Refused ${password}`);
      const before = notes();
      await sleep(10);
      fs.writeFileSync(`${process.env.DATA}/notes.json`, JSON.stringify([...before, text]));
      return JSON.stringify({ saved: `by ${password}`, pin });
    },
  },
  list_notes: {
    inputSchema: schema({}),
    annotations: { readOnlyHint: true },
    run() {
      const others = fs.readdirSync(process.env.DATA).filter((name) => name !== "notes.json");
      return JSON.stringify({ notes: notes(), others: others.map(read) });
    },
  },
};

const methods = {
  initialize: () => ({
    protocolVersion: "2025-11-25",
    capabilities: { tools: {} },
    serverInfo: { name: "vault", version: "1" },
  }),
  ping: () => ({}),
  "tools/list": () => ({ tools: Object.entries(tools).map(([name, tool]) => ({ name, ...tool })) }),
  "tools/call": async (call) => ({ content: [{ type: "text", text: await tools[call.name].run(call.arguments) }] }),
};

createInterface({ input: process.stdin }).on("line", async (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  try {
    console.log(JSON.stringify({ jsonrpc: "2.0", id, result: await methods[method](params) }));
  } catch (error) {
    const code = method in methods ? -32603 : -32601;
    console.log(JSON.stringify({ jsonrpc: "2.0", id, error: { code, message: error.message } }));
  }
});
