// Where requests arrive, and gates for the sockets that the server opens, which also carry fetch, TLS and its children.
"use strict";
const net = require("node:net");
const channel = require("./channel.cjs");
const schedule = require("./schedule.cjs");

/** @typedef {InstanceType<typeof schedule.Call>} Call */
/** @typedef {{call: Call, reply?: import("./schedule.cjs").Entry, answered?: () => void}} Use */

const STDIN = 0;
const STDOUT = 1;
const NEWLINE = 10;
/** A request's id and method come before its parameters, or close to their end. */
const EDGE_BYTES = 300;

/** Who last wrote to each socket, and so is owed what comes back. @type {WeakMap<object, Use>} */
const uses = new WeakMap();

/**
 * Lets in something from the client. It is the latest call's request or, after that, an answer to its question.
 * @param {(call: Call | undefined) => void} deliver @param {boolean} whole whether it may overtake, or be overtaken
 */
function arrive(deliver, whole) {
  const plan = schedule.plan();
  const call = plan?.calls.at(-1);
  if (!plan || !call) return deliver(undefined);
  if (call.arrived && call.asking && whole) {
    call.asking = false;
    return plan.offer({ call, entry: call.waitFor("answer"), run: () => deliver(call) });
  }
  if (!call.noted.has("began") && schedule.atRest()) call.note("at_rest");
  call.note("began");
  plan.arriving = true;
  try {
    return plan.enter(call, () => deliver(call));
  } finally {
    plan.arriving = false;
  }
}

/** @param {any} chunk */
const endsLine = (chunk) => chunk?.at(-1) === NEWLINE || chunk?.at(-1) === "\n";

/** Its body may come in later turns of the loop. @param {Call} call @param {any} request */
function followBody(call, request) {
  const { push } = request;
  request.push = (/** @type {unknown[]} */ ...args) => {
    call.arrived ||= args[0] === null;
    return call.plan.enter(call, () => Reflect.apply(push, request, args));
  };
}

/** Whether this output holds a request to the client. @param {any} data a chunk, or a list of them */
function asks(data) {
  const chunks = Array.isArray(data) ? data.map((part) => part.chunk) : [data];
  const text = chunks.map((chunk) => `${chunk.slice(0, EDGE_BYTES)} ${chunk.slice(-EDGE_BYTES)}`).join();
  return /"method"\s*:\s*"(?!notifications\/)/.test(text) && /"id"\s*:/.test(text);
}

/** @param {Call} call @param {any} socket @param {() => void} write */
function gateWrite(call, socket, write) {
  const entry = call.waitFor("send");
  const reply = call.waitFor("reply", entry);
  const run = () => {
    uses.get(socket)?.answered?.();
    uses.set(socket, { call, reply, answered: call.expect("waiting") });
    write();
  };
  // The stream keeps its later writes behind this one by itself.
  call.plan.offer({ call, entry: { ...entry, rank: 2 }, request: true, run });
}

/** Only the first chunk after a write is a point, since the cuts between chunks are chance. @param {Use} use @param {any} socket @param {() => void} push */
function gateRead(use, socket, push) {
  const { call, reply, answered } = use;
  uses.set(socket, { call });
  answered?.();
  call.plan.offer({ call, entry: reply, stream: socket, run: push });
}

/** @param {() => void} serving is told when the process turns out to be a server */
function install(serving) {
  /** @type {any} */
  const sockets = net.Socket.prototype;
  const { push, _writeGeneric: write } = sockets;
  let atLineStart = true;

  sockets.push = function (/** @type {any[]} */ ...args) {
    let more = true;
    const run = () => void (more = Reflect.apply(push, this, args));
    const use = uses.get(this);
    if (this.fd === STDIN && args[0] !== null) {
      serving();
      const whole = atLineStart && endsLine(args[0]);
      atLineStart = endsLine(args[0]);
      arrive((call) => {
        if (call) call.arrived ||= atLineStart;
        run();
      }, whole);
    } else if (use && (use.call.plan === schedule.plan() || use.call.plan.queue.length > 0)) {
      gateRead(use, this, run);
    } else {
      run();
    }
    return more;
  };

  sockets._writeGeneric = function (/** @type {any[]} */ ...args) {
    const call = channel.isOurs(this) ? undefined : schedule.current();
    const toClient = this.fd === STDOUT || this.server || this._parent?.server;
    if (call && toClient) call.asking ||= asks(args[1]);
    // A write to a socket that is still connecting comes here again.
    if (!call || toClient || this.fd !== undefined || this.connecting) return Reflect.apply(write, this, args);
    return gateWrite(call, this, () => Reflect.apply(write, this, args));
  };

  /** @type {any} */
  const servers = net.Server.prototype;
  const inherited = Object.getPrototypeOf(servers);
  servers.emit = function (/** @type {any[]} */ ...args) {
    if (args[0] === "listening") serving();
    if (args[0] !== "request" || !schedule.plan()) return Reflect.apply(inherited.emit, this, args);
    arrive((call) => {
      if (call) followBody(call, args[1]);
      Reflect.apply(inherited.emit, this, args);
    }, true);
    return true;
  };
}

let childrenGated = false;

/** Every asynchronous way to start a program ends in this method, so it can be gated late. */
function gateChildren() {
  if (childrenGated) return;
  childrenGated = true;
  /** @type {any} */
  const children = require("node:child_process").ChildProcess.prototype;
  children.spawn = new Proxy(children.spawn, {
    apply(real, child, args) {
      const call = schedule.current();
      const result = Reflect.apply(real, child, args);
      if (call && child.pid) {
        const entry = call.waitFor("child");
        const handle = child._handle;
        const { onexit } = handle;
        handle.onexit = (/** @type {unknown[]} */ ...status) => call.plan.offer({ call, entry, run: () => Reflect.apply(onexit, handle, status) });
        child.once("close", call.expect("waiting"));
        for (const pipe of child.stdio) if (pipe) uses.set(pipe, { call });
        // Its end is gated, but what it does while another child runs is not.
        call.note("ungated", "a child process", entry);
      }
      return result;
    },
  });
}

module.exports = { gateChildren, install };
