// One life of a reloaded server, for reload.cjs: what it has started, and the undoing of that, as an exit would.
"use strict";
const fs = require("node:fs");
const net = require("node:net");
const { createHook } = require("node:async_hooks");
const { setTimeout: sleep, setImmediate: nextTurn } = require("node:timers/promises");

/** @typedef {NodeJS.Timeout & {_destroyed: boolean}} Timer */
/** @typedef {[NodeJS.EventEmitter, string | symbol, (...args: any[]) => void]} Listener */

// How long the writes and the closing of sockets that are under way may take.
const SETTLING_MILLIS = 300;
const HARMLESS = /^(pipe:|anon_inode:\[(event|io_uring)|\/dev\/(null|u?random)$|\/proc\/)/;
const STATE = process.env.MCPRACE_HOOK_STATE ?? "";
const LASTING = new Set(["PipeWrap", "TTYWrap", "Timeout", "MessagePort"]);

/** @type {Life | undefined} */
let current;
let watching = false;

/** The connections of the other hooks. @type {Set<net.Socket & {_handle?: {fd: number}}>} */
const ourSockets = new Set();

/** @param {string} file */
const isHook = (file) => file.startsWith(`${__dirname}/`);

/**
 * Such a file may stay open. It is deleted, not overwritten, so the next life opens another, and SQLite leaves the side files
 * of a moved database alone. A library that went on using the old one fails the proof of the reset.
 * @param {string} file
 */
const isInState = (file) => STATE !== "" && file.startsWith(`${STATE}/`);

/** The files of the calling frames, innermost first. */
function frames() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  /** @type {{stack?: NodeJS.CallSite[]}} */
  const holder = {};
  try {
    Object.assign(Error, { prepareStackTrace: (/** @type {Error} */ _, /** @type {NodeJS.CallSite[]} */ all) => all, stackTraceLimit: 40 });
    Error.captureStackTrace(holder);
    return (holder.stack ?? [])
      .map((site) => site.getFileName() ?? "")
      .map((name) => (name.startsWith("file:") ? require("node:url").fileURLToPath(name) : name))
      .filter((file) => file && file !== __filename);
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}

const callers = () => frames().filter((file) => !isHook(file));

function descriptors() {
  const ours = [...ourSockets].map((socket) => String(socket._handle?.fd));
  return fs.readdirSync("/proc/self/fd").flatMap((number) => {
    try {
      return ours.includes(number) ? [] : [fs.readlinkSync(`/proc/self/fd/${number}`)];
    } catch {
      return []; // The listing's own is closed by now.
    }
  });
}

function globalNames() {
  return Reflect.ownKeys(globalThis).map((key) => (typeof key === "string" ? key : (key.description ?? "")));
}

/** @param {NodeJS.EventEmitter} emitter @returns {Listener[]} */
function listenersOf(emitter) {
  return emitter.eventNames().flatMap((event) => emitter.rawListeners(event).map((listener) => /** @type {Listener} */ ([emitter, event, listener])));
}

/** Tells the current life of all that is started. */
function watchProcess() {
  createHook({ init: (_id, type, _trigger, resource) => type === "Timeout" && current?.noteTimer(/** @type {Timer} */ (resource)) }).enable();
  process.on("worker", (worker) => current?.workers.push(worker));
  process.on("newListener", (event, listener) => current?.noteListener([process, event, listener]));
  net.Socket.prototype.connect = new Proxy(net.Socket.prototype.connect, {
    apply(real, socket, args) {
      if (isHook(frames().find((file) => !file.startsWith("node:")) ?? "")) ourSockets.add(socket);
      return Reflect.apply(real, socket, args);
    },
  });
  net.Server.prototype.listen = new Proxy(net.Server.prototype.listen, {
    apply(real, server, args) {
      current?.noteServer(server);
      return Reflect.apply(real, server, args);
    },
  });
}

class Life {
  /** @type {Map<Timer, boolean>} Whether the server's own code set it. */
  timers = new Map();
  /** @type {Listener[]} */
  listeners = [];
  /** @type {net.Server[]} */
  servers = [];
  /** @type {Set<net.Socket>} */
  accepted = new Set();
  /** @type {import("node:worker_threads").Worker[]} */
  workers = [];

  /** @param {(file: string) => boolean} isOwn @param {boolean} http @param {() => void} ready called once it takes requests */
  constructor(isOwn, http, ready) {
    this.isOwn = isOwn;
    this.http = http;
    /** @type {(() => void) | undefined} */
    this.ready = ready;
    if (!watching) watchProcess();
    watching = true;
    this.streams = [process.stdin, process.stdout, process.stderr];
    this.ourListeners = new Set(this.streams.flatMap(listenersOf).map(([, , listener]) => listener));
    this.ourDescriptors = new Set(descriptors());
    // Servers often patch these, to keep their logs off stdout.
    this.methods = [{ ...console }, { write: process.stdout.write }, { write: process.stderr.write }];
    if (!http) process.stdin.on("newListener", (event) => (event === "data" || event === "readable") && this.announce());
    current = this;
  }

  announce() {
    this.ready?.();
    this.ready = undefined;
  }

  /** Whether a library is being loaded, which happens once, so that what it starts has to stay. @param {string[]} files */
  loadsLibrary(files) {
    return files.find((file) => this.isOwn(file) || file.startsWith("node:internal/modules/"))?.startsWith("node:") ?? false;
  }

  /** @param {Timer} timer */
  noteTimer(timer) {
    const files = callers().filter((file) => !/^node:(internal\/)?(timers|async_hooks)/.test(file));
    // Node's own timers belong to a socket or a cache.
    if (files[0]?.startsWith("/") && !this.loadsLibrary(files)) this.timers.set(timer, this.isOwn(files[0]));
    if (this.timers.size % 1024 === 1023) for (const known of this.timers.keys()) if (known._destroyed) this.timers.delete(known);
  }

  /** @param {Listener} listener */
  noteListener(listener) {
    const files = callers();
    if (files.some(this.isOwn) && !this.loadsLibrary(files)) this.listeners.push(listener);
  }

  /** @param {net.Server} server */
  noteServer(server) {
    if (!this.http) return;
    this.servers.push(server);
    server.once("listening", () => this.announce());
    server.on("connection", (socket) => this.accepted.add(socket.once("close", () => this.accepted.delete(socket))));
  }

  /** Cuts it off from its clients. */
  detach() {
    process.stdin.unpipe();
    const added = this.streams.flatMap(listenersOf).filter(([, , listener]) => !this.ourListeners.has(listener));
    for (const [emitter, event, listener] of added) emitter.off(event, listener);
    for (const server of this.servers) server.close();
    for (const socket of this.accepted) socket.destroy();
    process.stdin.pause();
  }

  /**
   * Drops its input up to the boundary, and takes away all that could run its code again.
   * @param {string} boundary
   * @returns {Promise<string>} what it has left that cannot be taken away; empty if nothing
   */
  async end(boundary) {
    await this.dropInput(boundary);
    const deadline = performance.now() + SETTLING_MILLIS;
    await nextTurn();
    let left = this.leftOver();
    for (; left && performance.now() < deadline; left = this.leftOver()) await sleep(1);
    for (const [emitter, event, listener] of this.listeners) emitter.off(event, listener);
    [console, process.stdout, process.stderr].forEach((owner, index) => Object.assign(owner, this.methods[index]));
    current = undefined;
    return left;
  }

  /** @param {string} boundary */
  async dropInput(boundary) {
    // A stream learns of a listener's removal in the next tick.
    await nextTurn();
    let tail = "";
    await new Promise((reached) => {
      /** @param {Buffer | string} chunk */
      const drop = (chunk) => {
        tail = (tail + chunk).slice(-boundary.length);
        if (tail === boundary) reached(process.stdin.off("data", drop));
      };
      process.stdin.on("data", drop).resume();
    });
  }

  leftOver() {
    for (const [timer, own] of this.timers) if (own) clearTimeout(timer);
    if ([...this.timers.keys()].some((timer) => !timer._destroyed)) return "a timer in a library";
    if (this.workers.some((worker) => worker.threadId !== -1)) return "a thread";
    const open = descriptors().find((name) => !this.ourDescriptors.has(name) && !HARMLESS.test(name) && !isHook(name) && !isInState(name));
    if (open) return `${open} open`;
    const busy = process.getActiveResourcesInfo().find((type) => !LASTING.has(type));
    return busy ? `work under way (${busy})` : "";
  }
}

module.exports = { Life, globalNames };
