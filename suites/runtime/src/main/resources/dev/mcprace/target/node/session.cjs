// Carries out mcprace's orders, after a test of the gates. They lean on private parts of Node, which may change.
"use strict";
const fs = require("node:fs");
const modules = require("node:module");
const net = require("node:net");
const { setImmediate, setTimeout } = require("node:timers");
const channel = require("./channel.cjs");
const comparisons = require("./comparisons.cjs");
const files = require("./files.cjs");
const schedule = require("./schedule.cjs");
const sockets = require("./sockets.cjs");
const source = require("./source.cjs");

/** @typedef {{do: string, turn: number, point: string, truncated: boolean, millis: number, call: string, horizon: number}} Order */

const socketsAreKnown = "_writeGeneric" in net.Socket.prototype;
/** It needs modules that a process with no plan can do without. */
const resources = () => require("./resources.cjs");

let connected = false;
/** Why the hook stands down: empty if it does not, and undefined before the test. @type {string | undefined} */
let doubt;
/** Orders are carried out in turn. */
let obeyed = Promise.resolve();

/** @param {Pick<Order, "point" | "truncated" | "millis">} order @param {(message: any) => void} send */
function begin(order, send) {
  end();
  sockets.gateChildren();
  resources().watch();
  // As in Step.Hold.COMPARING.
  if (order.point === "comparisons") comparisons.watch();
  return new schedule.Plan(order, send);
}

function end() {
  const plan = schedule.plan();
  if (!plan) return;
  plan.end();
  files.forget();
  comparisons.unwatch();
  resources().unwatch();
}

/** Takes a call of our own through the gates, and gives what is wrong. */
async function testGates() {
  if (!socketsAreKnown) return "its sockets are not as expected";
  /** @type {Set<string>} */
  const passed = new Set();
  const plan = begin({ point: "", truncated: false, millis: 0 }, (message) => passed.add(message.path));
  plan.admit("", 0);
  const [call] = plan.calls;
  const kept = await plan.enter(call, async () => {
    await Promise.all([new Promise((done) => setTimeout(done, 0)), new Promise((done) => setImmediate(done))]);
    await (await fs.promises.open(__filename)).close();
    return schedule.context() === call;
  });
  const missing = ["timer", "immediate", "open", "close"].filter((gate) => !passed.has(gate));
  if (missing.length > 0) return `these gates do not work: ${missing.join(", ")}`;
  return kept ? "" : "a call loses its context at an await";
}

/** What the heap holds once its garbage is gone, which the size of the process does not tell. */
function liveBytes() {
  require("node:v8").setFlagsFromString("--expose-gc");
  require("node:vm").runInNewContext("gc")();
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

/** @param {Order} order */
async function obey(order) {
  if (order.do === "begin" && doubt === undefined) {
    doubt = await testGates().catch((error) => String(error?.message));
    end();
    if (doubt) channel.send({ standsDown: `The hook failed its own test on Node.js ${process.versions.node}: ${doubt}` });
  }
  if (order.do === "begin" && !doubt) begin(order, channel.send);
  const plan = schedule.plan();
  if (order.do === "admit") plan?.admit(order.call, order.horizon);
  if (order.do === "release") plan?.release();
  if (order.do === "end") end();
  if (plan) plan.turn = order.turn;
  if (order.do === "admit") plan?.wake();
  const bytes = order.do === "measure" ? source.quietly(liveBytes) : undefined;
  if (order.do !== "end") schedule.outside(() => channel.send({ turn: order.turn, bytes }));
}

/** Connects to the mcprace that MCPRACE_HOOK names. It may be called again, and then ends any plan. */
function connect() {
  connected = true;
  end();
  const queue = (/** @type {Order} */ order) => void schedule.outside(() => (obeyed = obeyed.then(() => obey(order)).catch(end)));
  source.quietly(() => channel.open(process.env.MCPRACE_HOOK ?? "", queue, end));
}

/** A wrapper such as npx loads the hook too, so a process connects only once it reads stdin or listens. */
function install() {
  files.install();
  schedule.install();
  sockets.install(() => connected || connect());
  modules.syncBuiltinESMExports();
}

module.exports = { connect, install };
