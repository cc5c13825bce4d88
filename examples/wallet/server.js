// A stdio server whose voucher can be redeemed twice, and whose accounts can be overdrawn. --fixed has neither fault.
import { randomUUID } from "node:crypto";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const vouchers = new Map([["WINTER-7Q4X", 50]]);
const balances = new Map();
const ledgerWrite = () => sleep(10);

function check(condition, problem) {
  if (!condition) throw new Error(problem);
}

const tools = {
  open_account: {
    fields: {},
    run() {
      const id = randomUUID();
      balances.set(id, 100);
      return { id };
    },
  },
  list_accounts: { fields: {}, reads: true, run: () => ({ accounts: [...balances].map(([id, balance]) => ({ id, balance })) }) },
  redeem: {
    fields: { account: { type: "string" }, code: { type: "string" } },
    async run({ account, code }) {
      check(balances.has(account), "no such account");
      check(vouchers.has(code), "unknown or used code");
      const credit = vouchers.get(code);
      await ledgerWrite();
      vouchers.delete(code);
      balances.set(account, balances.get(account) + credit);
      return { credit };
    },
  },
  withdraw: {
    fields: { account: { type: "string" }, amount: { type: "integer", minimum: 1 } },
    async run({ account, amount }) {
      check(balances.has(account), "no such account");
      check(Number.isInteger(amount) && amount > 0 && amount <= balances.get(account), "not enough funds");
      await ledgerWrite();
      balances.set(account, balances.get(account) - amount);
      return { withdrawn: amount };
    },
  },
};

let last = Promise.resolve();
const inTurn = (work) => (last = last.then(work, work));
const atOnce = (work) => work();

async function call({ name, arguments: given = {} }) {
  try {
    const value = await (process.argv.includes("--fixed") ? inTurn : atOnce)(async () => tools[name].run(given));
    return { content: [{ type: "text", text: JSON.stringify(value) }] };
  } catch (error) {
    return { content: [{ type: "text", text: error.message }], isError: true };
  }
}

function result({ method, params }) {
  if (method === "initialize") return { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo: { name: "wallet", version: "1" } };
  if (method === "ping") return {};
  if (method === "tools/call" && Object.hasOwn(tools, params.name)) return call(params);
  if (method !== "tools/list") return undefined;
  const describe = ([name, { fields, reads = false }]) => ({
    name,
    inputSchema: { type: "object", properties: fields, required: Object.keys(fields) },
    annotations: { readOnlyHint: reads, destructiveHint: false },
  });
  return { tools: Object.entries(tools).map(describe) };
}

createInterface({ input: process.stdin }).on("line", async (line) => {
  const message = JSON.parse(line);
  if (message.id === undefined || !message.method) return;
  const value = await result(message);
  const outcome = value ? { result: value } : { error: { code: -32601, message: "not found" } };
  console.log(JSON.stringify({ jsonrpc: "2.0", id: message.id, ...outcome }));
});
