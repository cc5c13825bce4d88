// Usage: node gateway.js COMMAND [FAULT]. A gateway from stdio to the server that COMMAND starts. It needs no packages.
// It gives each request an id of its own. FAULT is crosses, drops, repeats, reorders or loses-cancel.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const [command, fault] = process.argv.slice(2);
const backend = spawn(command, { shell: true, stdio: ["pipe", "pipe", "inherit"] });
const toBackend = (message) => backend.stdin.write(`${JSON.stringify(message)}\n`);
const toClient = (message) => console.log(JSON.stringify(message));
const clientIds = new Map();
let lastId = 0;

function fromClient(message) {
  if (message.method === "notifications/cancelled") {
    const [requestId] = [...clientIds].find(([, id]) => id === message.params.requestId) ?? [];
    if (requestId && fault !== "loses-cancel") toBackend({ ...message, params: { requestId } });
    clientIds.delete(requestId);
  } else if (message.method && "id" in message) {
    const busy = clientIds.size > 0 && message.method === "tools/call";
    clientIds.set(++lastId, message.id);
    toBackend({ ...message, id: lastId });
    if (busy && fault === "repeats") toBackend({ ...message, id: ++lastId });
  } else {
    toBackend(message);
  }
}

function fromBackend(message) {
  if (message.method) {
    const late = fault === "reorders" && clientIds.size > 1 && message.params?.progress === 1;
    return late ? setTimeout(toClient, 70, message) : toClient(message);
  }
  if (!clientIds.has(message.id)) return;
  // A gateway that takes replies to come in order hands each to the oldest request.
  const own = fault === "crosses" ? clientIds.keys().next().value : message.id;
  const id = clientIds.get(own);
  if (own !== message.id) clientIds.set(own, clientIds.get(message.id));
  clientIds.delete(message.id);
  if (fault !== "drops" || clientIds.size !== 1 || !message.result?.content) toClient({ ...message, id });
}

createInterface({ input: process.stdin })
  .on("line", (line) => fromClient(JSON.parse(line)))
  .on("close", () => backend.stdin.end());
createInterface({ input: backend.stdout }).on("line", (line) => fromBackend(JSON.parse(line)));
