// Gates for files and file handles. An operation can be held before it takes effect, and again before its result is given.
"use strict";
const fs = require("node:fs");
const path = require("node:path");
const comparisons = require("./comparisons.cjs");
const schedule = require("./schedule.cjs");
const source = require("./source.cjs");

/** @typedef {InstanceType<typeof schedule.Call>} Call */
/** @typedef {import("./schedule.cjs").Entry} Entry */
/** @typedef {{kind?: "read" | "write", file: unknown, flags?: unknown, mode?: unknown}} Access */
/** @typedef {{before?: Entry, amid?: Entry, after: Entry, file: string, mode?: number}} Gates */
/** @typedef {(...results: any[]) => void} Done */

const MOST_FRAMES = 5;
const { closeSync, openSync } = fs;
const { open } = fs.promises;
/** The file behind each descriptor that was opened during a plan. @type {Map<number, string>} */
const descriptors = new Map();

/** @param {unknown} flags */
function writes(flags) {
  return typeof flags === "number" ? (flags & (fs.constants.O_WRONLY | fs.constants.O_RDWR)) !== 0 : typeof flags === "string" && /[wa+]/.test(flags);
}

/** @type {(args: any[]) => Access} */
const reading = ([file]) => ({ kind: "read", file });
/** @type {(args: any[]) => Access} */
const writing = ([file]) => ({ kind: "write", file });
/** @type {(args: any[]) => Access} */
const other = ([file]) => ({ file });

/** The operations that are traced in all three styles. @type {Record<string, (args: any[]) => Access>} */
const BY_PATH = {
  readFile: reading,
  readdir: reading,
  open: ([file, flags, mode]) => ({ kind: writes(flags) ? "write" : "read", file, flags, mode }),
  writeFile: ([file, , options]) => ({ kind: "write", file, flags: options?.flag ?? "w", mode: options?.mode }),
  appendFile: writing,
  truncate: writing,
  unlink: writing,
  rm: writing,
  rename: ([, file]) => ({ kind: "write", file }),
  copyFile: ([, file]) => ({ kind: "write", file }),
};
/** @type {Record<string, (args: any[]) => Access>} */
const BY_DESCRIPTOR = { read: reading, readv: reading, write: writing, writev: writing, ftruncate: writing };
/** What these find or leave may depend on another call, though they touch no content. */
const BY_NAME = ["access", "stat", "lstat", "mkdir", "rmdir", "link", "symlink", "cp"];
const OF_HANDLES = ["read", "readv", "readFile", "write", "writev", "writeFile", "appendFile", "truncate", "stat", "sync", "datasync", "chmod", "utimes"];

/** @param {Call} call @param {string} name @param {any[]} args @returns {Gates} */
function gatesOf(call, name, args) {
  const access = (BY_PATH[name] ?? BY_DESCRIPTOR[name] ?? other)(args);
  const named = typeof access.file === "string" || Buffer.isBuffer(access.file) || access.file instanceof URL;
  const file = named ? path.resolve(source.asPath(String(access.file))) : (descriptors.get(Object(access.file).fd ?? access.file) ?? "");
  const state = process.env.MCPRACE_HOOK_STATE ?? "";
  const inState = state !== "" && (file + path.sep).startsWith(state + path.sep);
  if (inState && access.kind !== "write") comparisons.sought(call, file);
  const frames = source.ownFrames();
  const at = source.here(frames);
  const point = call.point(name, at);
  const truncates = named && (access.flags === "w" || access.flags === "w+");
  /** @param {string} when @param {number} rank @returns {Entry} */
  const wait = (when, rank) => ({ kind: "wait", path: name, point: when + point, rank, ...at });
  /** @type {Gates} */
  const gates = { after: wait("after ", access.kind === "read" || BY_NAME.includes(name) ? 0 : 2), file, mode: typeof access.mode === "number" ? access.mode : undefined };
  if (inState && access.kind) {
    const stack = frames.slice(0, MOST_FRAMES).map(({ file, line, start }) => ({ file, line, start }));
    gates.before = { kind: access.kind, path: path.relative(state, file), point, rank: access.kind === "write" ? 0 : 2, truncates, stack, ...at };
  } else if (access.kind === "write" || ((inState || state === "") && (access.kind || BY_NAME.includes(name)))) {
    gates.before = wait("", 2);
  }
  // A stream that stays open, such as a log, keeps the order of all calls' writes.
  if (file === "" && name.startsWith("write") && typeof access.file === "number" && !args.slice(name === "write" ? 4 : 2).some(Number.isInteger)) {
    return { after: { ...gates.after, onlyIfAwaited: true }, file };
  }
  if (inState && truncates && name === "writeFile") gates.amid = { ...wait("amid ", 1), path: path.relative(state, file), truncates };
  return gates;
}

/** For a kill that comes when the write has emptied its file. @param {Call} call @param {Gates} gates */
function emptyIfWanted({ plan, ...call }, { before, file, mode }) {
  if (plan.truncated && before?.truncates && plan.point === before.point && plan.calls[0].label === call.label) {
    source.quietly(() => schedule.outside(() => closeSync(openSync(file, "w", mode))));
  }
}

/**
 * Runs an operation between its gates.
 * @param {Call} call @param {Gates} gates @param {(done: Done) => void} start @param {Done} finish
 */
function operate(call, gates, start, finish) {
  const { plan } = call;
  const run = () => {
    const over = call.expect("busy");
    /** @type {Done} */
    const done = (...results) => {
      over();
      plan.offer({ call, entry: gates.after, run: () => finish(...results) });
    };
    try {
      schedule.outside(() => start(done));
    } catch (error) {
      over();
      if (!returned) throw error;
      finish(error);
    }
  };
  let returned = false;
  emptyIfWanted(call, gates);
  plan.offer({ call, entry: gates.before, request: true, run });
  returned = true;
}

/**
 * Does what writeFile does, with a hold between emptying the file and filling it.
 * @param {Call} call @param {Gates} gates @param {any[]} args @returns {(done: Done) => void}
 */
function inTwoHalves(call, gates, [, data, options]) {
  const write = async () => {
    const handle = await open(gates.file, "w", gates.mode);
    try {
      await new Promise((resume) => call.plan.offer({ call, entry: gates.amid, request: true, run: () => resume(undefined) }));
      await handle.writeFile(data, typeof options === "function" ? undefined : options);
    } finally {
      await handle.close();
    }
  };
  return (done) => void write().then(() => done(null), done);
}

/** @param {string} name @param {any[]} args @param {(done: Done) => void} start @param {Done} finish */
function gate(name, args, start, finish) {
  const call = /** @type {Call} */ (schedule.current());
  const gates = source.quietly(() => schedule.outside(() => gatesOf(call, name, args)));
  if (!gates) return start(finish);
  const halved = gates.amid && call.plan.wants(call, gates.amid.point);
  if (gates.amid && !halved) call.plan.report(call, gates.amid);
  operate(call, gates, halved ? inTwoHalves(call, gates, args) : start, (error, ...results) => {
    if (name === "open" && !error) opened(results[0], gates.file);
    finish(error, ...results);
  });
}

/** @param {any} owner @param {string} name @param {(real: Function, self: any, args: any[]) => unknown} gated */
function replace(owner, name, gated) {
  if (typeof owner[name] !== "function") return;
  owner[name] = new Proxy(owner[name], { apply: (real, self, args) => (schedule.current() ? gated(real, self, args) : Reflect.apply(real, self, args)) });
}

/** @param {any} owner @param {string} name @param {boolean} ofHandle */
function gatePromise(owner, name, ofHandle) {
  replace(owner, name, (real, self, args) => {
    /** @param {Done} done */
    const start = (done) => Reflect.apply(real, self, args).then((/** @type {unknown} */ value) => done(null, value), (/** @type {unknown} */ error) => done(error, undefined, true));
    return new Promise((resolve, reject) => gate(name, ofHandle ? [self, ...args] : args, start, (error, value, failed) => (error || failed ? reject(error) : resolve(value))));
  });
}

/** @param {string} name */
function gateCallback(name) {
  replace(fs, name, (real, self, args) => {
    const callback = args.at(-1);
    if (typeof callback !== "function") return Reflect.apply(real, self, args);
    return gate(name, args, (done) => Reflect.apply(real, self, [...args.slice(0, -1), done]), callback);
  });
}

/** No other call can run while it waits, so it is held only to be killed. @param {string} name */
function traceSync(name) {
  replace(fs, `${name}Sync`, (real, self, args) => {
    const call = /** @type {Call} */ (schedule.current());
    return schedule.outside(() => {
      const gates = source.quietly(() => gatesOf(call, name, args));
      if (gates?.before && gates.before.kind !== "wait") {
        const held = call.plan.wants(call, gates.before.point);
        emptyIfWanted(call, gates);
        call.plan.report(call, { ...gates.before, blocking: true, held });
        if (held) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, call.plan.millis);
      }
      return Reflect.apply(real, self, args);
    });
  });
}

let handlesGated = false;

/** The class of file handles is not exported, so it is gated when the first is seen. @param {any} result @param {string} file */
function opened(result, file) {
  descriptors.set(result.fd ?? result, file);
  if (typeof result === "number") return;
  gatePromise(result, "close", true);
  if (!handlesGated) for (const name of OF_HANDLES) gatePromise(Object.getPrototypeOf(result), name, true);
  handlesGated = true;
}

/** What is not named here ends in a request that resources.cjs gates. */
function install() {
  for (const name of Object.keys(fs.promises)) if (!["watch", "glob"].includes(name)) gatePromise(fs.promises, name, false);
  for (const name of [...Object.keys(BY_PATH), ...Object.keys(BY_DESCRIPTOR), ...BY_NAME]) gateCallback(name);
  for (const name of Object.keys(BY_PATH)) traceSync(name);
}

module.exports = { install, forget: () => descriptors.clear() };
