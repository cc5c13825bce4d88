// An HTTP server with two users, which keeps the current one in a global: node server.js PORT. --fixed does not.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const inboxes = { "Bearer alice-token": ["Your payslip"], "Bearer bob-token": ["Lunch on Friday?"] };
let current;

async function result({ method, params }, user) {
  if (method === "initialize") return { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo: { name: "mail", version: "1" } };
  if (method === "ping") return {};
  if (method === "tools/list") return { tools: [{ name: "list_mail", inputSchema: { type: "object" }, annotations: { readOnlyHint: true } }] };
  if (method !== "tools/call" || params.name !== "list_mail") return undefined;
  current = user;
  await sleep(10);
  return { content: [{ type: "text", text: inboxes[process.argv.includes("--fixed") ? user : current].join("\n") }] };
}

createServer(async (request, response) => {
  const user = request.headers.authorization;
  if (!Object.hasOwn(inboxes, user)) return response.writeHead(401).end();
  const message = request.method === "POST" && (await json(request).catch(() => false));
  if (!message) return response.writeHead(405).end();
  if (message.id === undefined || !message.method) return response.writeHead(202).end();
  const value = await result(message, user);
  const outcome = value ? { result: value } : { error: { code: -32601, message: "not found" } };
  response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ jsonrpc: "2.0", id: message.id, ...outcome }));
}).listen(Number(process.argv[2]), "127.0.0.1");
