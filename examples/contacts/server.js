// An MCP server that wraps the API of openapi.yaml, at API_URL. It needs no packages.
// It has two races. The arguments "if-match" and "lock" each fix one. "verify" adds a call that no double can model.
import { createInterface } from "node:readline";

const given = (word) => process.argv.includes(word);
let queue = Promise.resolve();

async function api(method, path, body, headers = {}) {
  const options = { method, body: JSON.stringify(body), headers: { "content-type": "application/json", ...headers } };
  const response = await fetch(`${process.env.API_URL}/v1${path}`, options);
  if (!response.ok && response.status !== 412) throw new Error(`the API said ${response.status}`);
  return { value: await response.json(), etag: response.headers.get("etag"), stale: response.status === 412 };
}

async function addTag({ contact_id, tag }) {
  const { value, etag } = await api("GET", `/contacts/${contact_id}`); // gets
  if (given("verify")) await api("POST", `/contacts/${contact_id}/verification`);
  const changed = { ...value, tags: [...value.tags, tag] };
  const { stale } = await api("PUT", `/contacts/${contact_id}`, changed, given("if-match") ? { "if-match": etag } : {});
  return stale ? addTag({ contact_id, tag }) : "tagged";
}

async function findOrCreate({ name }) {
  const found = await api("GET", `/contacts?${new URLSearchParams({ name })}`);
  return found.value.items[0] ?? (await api("POST", "/contacts", { name })).value; // creates
}

function inTurn(work) {
  const result = queue.then(work);
  queue = result.catch(() => {});
  return result;
}

const tools = {
  ensure_contact: { fields: { name: "string" }, run: (input) => (given("lock") ? inTurn(() => findOrCreate(input)) : findOrCreate(input)) },
  add_tag: { fields: { contact_id: "integer", tag: "string" }, run: addTag },
  list_contacts: { reads: true, fields: {}, run: async () => (await api("GET", "/contacts")).value.items },
};

function describe([name, { fields, reads = false }]) {
  const properties = Object.fromEntries(Object.entries(fields).map(([field, type]) => [field, { type }]));
  return { name, annotations: { readOnlyHint: reads }, inputSchema: { type: "object", properties, required: Object.keys(fields) } };
}

async function result({ method, params }) {
  if (method === "initialize") return { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo: { name: "contacts", version: "1" } };
  if (method === "ping") return {};
  if (method === "tools/list") return { tools: Object.entries(tools).map(describe) };
  if (method !== "tools/call" || !Object.hasOwn(tools, params.name)) throw new Error("not found");
  return tools[params.name].run(params.arguments).then(
    (value) => ({ content: [{ type: "text", text: JSON.stringify(value) }] }),
    (error) => ({ content: [{ type: "text", text: error.message }], isError: true }),
  );
}

createInterface({ input: process.stdin }).on("line", async (line) => {
  const request = JSON.parse(line);
  if (request.id === undefined || !request.method) return;
  const outcome = await result(request).then(
    (result) => ({ result }),
    (error) => ({ error: { code: -32601, message: error.message } }),
  );
  console.log(JSON.stringify({ jsonrpc: "2.0", id: request.id, ...outcome }));
});
