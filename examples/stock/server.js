// A shop on the official SDK, with its state in the Redis or the MySQL that DATABASE_URL names.
// It oversells its stock and exceeds its quota of coupons. The arguments "stock" and "quota" each fix one.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const url = process.env.DATABASE_URL;
const { connect } = await import(url.startsWith("redis") ? "./redis.js" : "./mysql.js");
const store = await connect(url, { lamp: 5, desk: 3 });
const fixed = process.argv.slice(2);
const MOST_COUPONS = 3;

async function reserve({ item }) {
  if (fixed.includes("stock")) return (await store.takeIfAny(item)) ? "reserved" : refuse("out of stock");
  const left = await store.left(item); // checks the stock
  if (left < 1) refuse("out of stock");
  await store.take(item);
  return "reserved";
}

async function issueCoupon({ code }) {
  if (fixed.includes("quota")) return (await store.addCouponBelow(code, MOST_COUPONS)) ? "issued" : refuse("no coupons left");
  const issued = await store.coupons(); // checks the quota
  if (issued.length >= MOST_COUPONS) refuse("no coupons left");
  await store.addCoupon(code);
  return "issued";
}

function refuse(why) {
  throw new Error(why);
}

const server = new McpServer({ name: "stock", version: "1" });

function tool(name, inputSchema, run, readOnlyHint = false) {
  server.registerTool(name, { inputSchema, annotations: { readOnlyHint } }, async (given) => ({
    content: [{ type: "text", text: JSON.stringify(await run(given)) }],
  }));
}

tool("reserve", { item: z.string() }, reserve);
tool("issue_coupon", { code: z.string() }, issueCoupon);
tool("list_stock", {}, store.stock, true);
tool("list_coupons", {}, store.coupons, true);
await server.connect(new StdioServerTransport());
process.stdin.on("end", () => process.exit());
