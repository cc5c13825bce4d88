// An MCP server that wraps the API at API_URL. It has two races; --lock-issues and --share-refresh each fix one.
import { createInterface } from "node:readline";

let tokens = { access_token: "first-access-token", refresh_token: "first-refresh-token" };
let refreshing;
let queue = Promise.resolve();

async function refresh() {
  const body = new URLSearchParams({ grant_type: "refresh_token", refresh_token: tokens.refresh_token });
  const response = await fetch(`${process.env.API_URL}/token`, { method: "POST", body });
  if (!response.ok) throw new Error("please log in again");
  tokens = await response.json();
}

async function api(method, path, body) {
  const send = () =>
    fetch(process.env.API_URL + path, { method, body: JSON.stringify(body), headers: { authorization: `Bearer ${tokens.access_token}` } });
  let response = await send();
  if (response.status === 401) {
    await (process.argv.includes("--share-refresh") ? (refreshing ??= refresh().finally(() => (refreshing = undefined))) : refresh());
    response = await send();
  }
  if (!response.ok) throw new Error((await response.json()).error);
  return response.json();
}

function edit(id, change) {
  const work = async () => api("PUT", `/issues/${id}`, change(await api("GET", `/issues/${id}`)));
  return process.argv.includes("--lock-issues") ? (queue = queue.then(work, work)) : work();
}

const tools = {
  create_issue: { fields: { title: "string" }, run: ({ title }) => api("POST", "/issues", { title, labels: [] }) },
  add_label: {
    fields: { issue_id: "integer", label: "string" },
    run: ({ issue_id, label }) => edit(issue_id, (issue) => ({ ...issue, labels: [...issue.labels, label] })).then(() => "added"),
  },
  get_issue: { reads: true, fields: { issue_id: "integer" }, run: ({ issue_id }) => api("GET", `/issues/${issue_id}`) },
  list_issues: { reads: true, fields: {}, run: () => api("GET", "/issues") },
};

async function result({ method, params }) {
  if (method === "initialize") return { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo: { name: "tracker", version: "1" } };
  if (method === "ping") return {};
  if (method === "tools/list") return { tools: Object.entries(tools).map(describe) };
  if (method !== "tools/call" || !Object.hasOwn(tools, params.name)) throw new Error("not found");
  return tools[params.name].run(params.arguments).then(
    (value) => ({ content: [{ type: "text", text: JSON.stringify(value) }] }),
    (error) => ({ content: [{ type: "text", text: error.message }], isError: true }),
  );
}

function describe([name, { fields, reads = false }]) {
  const properties = Object.fromEntries(Object.entries(fields).map(([field, type]) => [field, { type }]));
  return { name, annotations: { readOnlyHint: reads }, inputSchema: { type: "object", properties, required: Object.keys(fields) } };
}

createInterface({ input: process.stdin }).on("line", async (line) => {
  const request = JSON.parse(line);
  if (request.id === undefined || !request.method) return;
  const outcome = await result(request).then(
    (value) => ({ result: value }),
    (error) => ({ error: { code: -32601, message: error.message } }),
  );
  console.log(JSON.stringify({ jsonrpc: "2.0", id: request.id, ...outcome }));
});
