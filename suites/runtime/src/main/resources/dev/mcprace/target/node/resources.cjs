// Gates for what Node announces to async hooks: timers, immediates, look-ups, connects, crypto and zlib. The same hooks
// notice when a call is resumed by something that has no gate. They are on only during a plan.
"use strict";
const { AsyncResource, createHook, executionAsyncResource } = require("node:async_hooks");
const { promiseHooks } = require("node:v8");
const schedule = require("./schedule.cjs");
const source = require("./source.cjs");

/** @typedef {InstanceType<typeof schedule.Call>} Call */

/** Classes whose events come from the wire to the client, or from a socket that sockets.cjs gates. */
const WIRE = /^(TCP|Pipe|TTY|TLSWrap|WriteWrap|ShutdownWrap|HTTP\w+)$/;
/** By type of resource: what the wait is called, and whether this process alone can end it. */
const REQUESTS = new Map([
  ["FSREQCALLBACK", { what: "file", local: true }],
  ["GETADDRINFOREQWRAP", { what: "lookup", local: false }],
  ["GETNAMEINFOREQWRAP", { what: "lookup", local: false }],
  ["QUERYWRAP", { what: "lookup", local: false }],
  ["TCPCONNECTWRAP", { what: "connect", local: false }],
  ["PIPECONNECTWRAP", { what: "connect", local: false }],
]);

/** Resources whose callbacks run within the step that made them. @type {WeakSet<object>} */
const ticks = new WeakSet();
/** @type {WeakMap<object, Call>} */
const promises = new WeakMap();
/** What to do when a resource calls back, where the callback itself is out of reach. @type {WeakMap<object, () => void>} */
const arrivals = new WeakMap();
/** @type {WeakMap<object, string>} */
const types = new WeakMap();

/** @param {Call} call @param {any} timer */
function gateTimer(call, timer) {
  // Node's own housekeeping, such as the timeout of a socket.
  if (!timer.hasRef()) return;
  const { plan } = call;
  const callback = timer._onTimeout;
  const at = schedule.outside(source.here);
  let due = plan.clock + timer._idleTimeout;
  let queued = false;
  /** @param {unknown[]} args */
  const gated = (...args) => {
    if (queued) return;
    const start = timer._idleStart;
    queued = true;
    const run = () => {
      queued = false;
      due = plan.clock + timer._idleTimeout;
      // While it was held, it may have been cleared or refreshed.
      if (timer._onTimeout === gated && (timer._repeat || timer._idleStart === start)) Reflect.apply(callback, timer, args);
    };
    plan.offer({ call, run, due, entry: schedule.plan() === plan ? call.waitFor("timer", at) : undefined });
  };
  timer._onTimeout = gated;
  call.waits.add(() => {
    if (timer._destroyed) return undefined;
    return due - call.since <= call.horizon ? "busy" : "idle";
  });
  if (at.file) call.timers.set(timer, at);
}

/** @param {Call} call @param {any} immediate */
function gateImmediate(call, immediate) {
  const callback = immediate._onImmediate;
  const entry = call.waitFor("immediate");
  /** @param {unknown[]} args */
  immediate._onImmediate = (...args) => call.plan.offer({ call, entry, immediate: true, run: () => schedule.cleared.has(immediate) || Reflect.apply(callback, immediate, args) });
  call.waits.add(() => (immediate._destroyed ? undefined : "busy"));
}

/**
 * Gates the callback that Node has stored, or is about to store, in this property. A synchronous job never gets one.
 * @param {Call} call @param {object} request @param {string} property @param {string} what @param {boolean} local
 */
function gateRequest(call, request, property, what, local) {
  /** @param {unknown} value */
  const store = (value) => Object.defineProperty(request, property, { value, writable: true, configurable: true, enumerable: true });
  /** @param {Function} callback */
  const set = (callback) => {
    const entry = call.waitFor(what);
    const over = call.expect(local ? "busy" : "waiting");
    store((/** @type {unknown[]} */ ...args) => {
      over();
      call.plan.offer({ call, entry, run: () => Reflect.apply(callback, request, args) });
    });
  };
  const stored = Reflect.get(request, property);
  if (typeof stored === "function") set(stored);
  else Object.defineProperty(request, property, { set, configurable: true });
}

/** Compression changes nothing outside, so to start it late is the same as to end it late. @param {Call} call @param {any} handle */
function gateZlib(call, handle) {
  const { write, close } = handle;
  let closed = false;
  handle.close = (/** @type {unknown[]} */ ...args) => ((closed = true), Reflect.apply(close, handle, args));
  handle.write = (/** @type {unknown[]} */ ...args) => {
    const run = () => {
      if (closed) return;
      const over = call.expect("busy");
      arrivals.set(handle, () => (over(), call.plan.enter(call, () => {})));
      Reflect.apply(write, handle, args);
    };
    call.plan.offer({ call, run, request: true, entry: schedule.plan() === call.plan ? call.waitFor("zlib") : undefined });
  };
}

/** @param {string} type @param {object} resource */
function created(type, resource) {
  if (type === "TickObject") return void ticks.add(resource);
  const call = type === "PROMISE" ? schedule.context() : schedule.current();
  if (!call) return;
  const request = REQUESTS.get(type);
  if (type === "PROMISE") promises.set(resource, call);
  else if (type === "Timeout") gateTimer(call, resource);
  else if (type === "Immediate") gateImmediate(call, resource);
  else if (type === "ZLIB") gateZlib(call, resource);
  else if (request) gateRequest(call, resource, "oncomplete", request.what, request.local);
  else if (/^(?!HTTP).*REQUEST$/.test(type)) gateRequest(call, resource, "ondone", "crypto", true);
  else types.set(resource, type);
}

function callingBack() {
  const plan = schedule.plan();
  const resource = executionAsyncResource();
  if (!plan || ticks.has(resource)) return;
  if (resource instanceof Promise) {
    const call = promises.get(resource);
    if (call?.plan === plan && !plan.running && plan.cause) {
      schedule.Plan.blind = true;
      call.note("ungated", plan.cause, call.awaits.chain().at(-1));
    }
  } else if (!(resource instanceof AsyncResource)) {
    const name = resource.constructor?.name ?? "native code";
    plan.running = undefined;
    plan.cause = WIRE.test(name) ? "" : (types.get(resource) ?? name);
    arrivals.get(resource)?.();
    // A step with no gate may still have ended a wait.
    if (name !== "Immediate") plan.wake();
  }
}

/** Follows the awaits of the held call and its first rival. @param {Promise<unknown>} promise @param {Promise<unknown> | undefined} parent */
function promised(promise, parent) {
  const call = parent && schedule.current();
  if (!call || call.plan.calls.indexOf(call) > 1) return;
  const at = source.quietly(() => schedule.outside(() => call.awaits.began(promise, promised, call.plan.arriving)));
  if (at && call === call.plan.calls[0]) call.note("tick", "", at);
}

const hook = createHook({
  init: (_id, type, _trigger, resource) => source.quietly(() => created(type, resource)),
  before: () => source.quietly(callingBack),
});
/** @type {Function | undefined} */
let stopPromiseHooks;

function watch() {
  hook.enable();
  stopPromiseHooks ??= promiseHooks.createHook({ init: promised, before: (promise) => schedule.plan()?.calls.forEach(({ awaits }) => awaits.resumed(promise)) });
}

function unwatch() {
  hook.disable();
  stopPromiseHooks?.();
  stopPromiseHooks = undefined;
}

module.exports = { unwatch, watch };
