// Uses the wallet once, one call at a time, as an editor would: node use.js COMMAND...
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const server = spawn(process.argv[2], process.argv.slice(3), { stdio: ["pipe", "pipe", "inherit"] });
const replies = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
let id = 0;

async function ask(method, params) {
  server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: ++id, method, params })}\n`);
  return JSON.parse((await replies.next()).value).result;
}

const call = async (name, given) => JSON.parse((await ask("tools/call", { name, arguments: given })).content[0].text);

await ask("initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "editor", version: "1" } });
const account = await call("open_account", {});
console.log(await call("redeem", { account: account.id, code: "WINTER-7Q4X" }));
server.stdin.end();
