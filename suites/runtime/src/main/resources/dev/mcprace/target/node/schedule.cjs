// Decides which outside event runs next. A step is one such event and the microtasks that follow it.
//
// Events pass as they come until the first call reaches the plan's point. That call is then parked: its events queue up
// while the others run. At the release the others are parked in turn, until the first has nothing left to do. An event
// never overtakes one that Node would have run before it, so each schedule is one that could occur.
"use strict";
const { AsyncLocalStorage, AsyncResource } = require("node:async_hooks");
const path = require("node:path");
const timers = require("node:timers");
const { Awaits } = require("./awaits.cjs");
const source = require("./source.cjs");

/** @typedef {import("./source.cjs").Source} Source */
/** @typedef {Source & {kind: string, point?: string, path?: string, rank?: number, truncates?: boolean, blocking?: boolean, onlyIfAwaited?: boolean, stack?: object[]}} Entry */
/** @typedef {"expecting" | "busy" | "waiting" | "idle"} Activity As in Hook.java. */
/** @typedef {() => Activity | undefined} Wait Gives nothing once it is over. */
/**
 * @typedef {object} Event
 * @property {Call} call
 * @property {() => void} run
 * @property {Entry} [entry] Makes it a place for a hold.
 * @property {boolean} [request] It starts an operation, and does not end one.
 * @property {boolean} [immediate]
 * @property {number} [due] For a timer, on the plan's clock.
 * @property {object} [stream] Events of one stream keep their order.
 */

const { clearTimeout, setImmediate, setTimeout } = timers;
const MOST_ENTRIES = 2000;
/** A call that takes this many steps while another is parked is polling for it. */
const MOST_STEPS = 500;

/** Null within work of our own, and within an operation that is gated as a whole. @type {AsyncLocalStorage<Call | null>} */
const contexts = new AsyncLocalStorage();
/** @type {Plan | undefined} */
let active;
/** The immediates that the server has cleared. @type {WeakSet<object>} */
const cleared = new WeakSet();

/**
 * @template T
 * @param {() => T} work
 */
const outside = (work) => (active ? contexts.run(null, work) : work());

/** The call that the running code works for. A loop that is older than the plan works for whoever woke it. */
function current() {
  const call = active && contexts.getStore();
  if (call === null) return undefined;
  return call && call.plan === active ? call : active?.running;
}

/** Whether Node runs these two in this order only. @param {Event} earlier @param {Event} later */
function precedes(earlier, later) {
  if (earlier.stream && earlier.stream === later.stream) return true;
  if (earlier.immediate) return !later.request;
  return earlier.due !== undefined && later.due !== undefined && earlier.due <= later.due;
}

class Call {
  /** @type {Set<Wait>} */
  waits = new Set();
  /** @type {Map<string, number>} */
  occurrences = new Map();
  /** @type {Set<string>} */
  noted = new Set();
  /** The timers that own code has set. @type {Map<any, Source>} */
  timers = new Map();
  awaits = new Awaits();
  arrived = false;
  /** Whether it has sent the client a request that is not answered. */
  asking = false;
  steps = 0;

  /** @param {Plan} plan @param {string} label @param {number} horizon how long its timers are waited for, in all */
  constructor(plan, label, horizon) {
    this.plan = plan;
    this.label = label;
    this.horizon = horizon;
    this.since = plan.clock;
  }

  /** Names one occurrence of an operation. @param {string} operation @param {Source} at */
  point(operation, at) {
    const place = `${operation} ${path.basename(at.file)}:${at.line}`;
    const nth = (this.occurrences.get(place) ?? 0) + 1;
    this.occurrences.set(place, nth);
    return `${place} ${nth}`;
  }

  /** The entry for the end of a wait that begins here. @param {string} what @returns {Entry} */
  waitFor(what, at = outside(source.here)) {
    return { kind: "wait", path: what, point: this.point(what, at), file: at.file, line: at.line };
  }

  /** Those of its own code, the outermost first. */
  pendingAwaits() {
    return outside(() => this.awaits.chain().map((frame) => ({ file: frame.file, line: frame.line, function: frame.name, next: source.nextLine(frame) })));
  }

  /** Counts something as pending, until the function that it gives is called. @param {Activity} activity */
  expect(activity) {
    const wait = () => activity;
    this.waits.add(wait);
    return () => void this.waits.delete(wait);
  }

  /** Reports a fact about the call, once. @param {string} kind */
  note(kind, what = "", at = source.NOWHERE) {
    if (!this.noted.has(kind + what)) this.plan.report(this, { kind, path: what, file: at.file, line: at.line });
    this.noted.add(kind + what);
  }

  /** @returns {Activity} */
  activity() {
    const all = new Set([...this.waits].map((wait) => wait() ?? void this.waits.delete(wait)));
    if (!this.arrived) return "expecting";
    if (all.has("busy")) return this.steps > MOST_STEPS ? "waiting" : "busy";
    return all.has("waiting") || this.asking || Plan.blind ? "waiting" : "idle";
  }
}

class Plan {
  /** Whether a call of this process has waited for something with no gate, so that idleness proves nothing. */
  static blind = false;

  /** @type {Call[]} */
  calls = [];
  /** @type {Event[]} */
  queue = [];
  /** @type {Call[]} */
  parked = [];
  /** The call whose step is running. @type {Call | undefined} */
  running;
  /** What began the running step, if no gate did. Empty for the wire to the client. */
  cause = "";
  /** Milliseconds that gated timers have let pass. Work takes no time on it. */
  clock = 0;
  entries = 0;
  turn = 0;
  told = "";
  released = false;
  woken = false;
  /** Whether a request is being handed to the server. */
  arriving = false;
  /** @type {Entry | undefined} */
  unreported;
  /** @type {NodeJS.Timeout | undefined} */
  expiry;

  /** @param {{point: string, truncated: boolean, millis: number}} order @param {(message: object) => void} send */
  constructor({ point, truncated, millis }, send) {
    this.point = point;
    this.truncated = truncated;
    this.millis = millis;
    /** @param {object} message */
    this.send = (message) => outside(() => send(message));
    active = this;
  }

  /** The next request to arrive is this call's. @param {string} label @param {number} horizon */
  admit(label, horizon) {
    this.calls.push(new Call(this, label, horizon));
  }

  /** @param {Call} call @param {Entry & {held?: boolean, awaits?: object[]}} entry */
  report(call, entry) {
    if (++this.entries <= MOST_ENTRIES || entry.held) this.send({ call: call.label, ...entry, onlyIfAwaited: undefined });
    else if (this.entries === MOST_ENTRIES + 1) this.send({ call: call.label, kind: "ungated", path: "more steps than are traced" });
  }

  /** @param {Call} call @param {string | undefined} point */
  wants(call, point) {
    return call === this.calls[0] && point === this.point && point !== "" && !this.released;
  }

  /** @param {Event} event */
  offer(event) {
    const { call } = event;
    // When the plan has ended, an event only keeps its place behind those that are still queued.
    const offered = active === this ? event.entry : undefined;
    const entry = offered?.onlyIfAwaited && call.awaits.chain().length === 0 ? { ...offered, point: "" } : offered;
    if (entry && this.wants(call, entry.point)) {
      this.parked = [call];
      this.unreported = entry;
      // It keeps the process alive, as the operation that is held would.
      this.expiry = outside(() => setTimeout(() => this.release(), this.millis));
    } else if (entry) {
      const { file, line } = entry.file ? entry : (call.awaits.chain().at(-1) ?? entry);
      // If the parked call has to go on first, it does so within this wait, which may then be the one at fault.
      const overtaken = !this.parked.includes(call) && this.queue.some((earlier) => this.parked.includes(earlier.call) && precedes(earlier, event));
      this.report(call, { ...entry, file, line, awaits: overtaken ? call.pendingAwaits() : undefined });
    }
    if (this.parked.includes(call) || this.queue.some((earlier) => earlier.call === call || precedes(earlier, event))) {
      // The server's own contexts have to survive the wait.
      this.queue.push({ ...event, run: AsyncResource.bind(() => this.pass(event)) });
      return this.wake();
    }
    return this.pass(event);
  }

  /** @param {Event} event */
  pass({ call, run, due, request }) {
    if (active !== this) return run();
    this.clock = Math.max(this.clock, due ?? 0);
    call.steps++;
    return request && this.running ? contexts.run(call, run) : this.enter(call, run);
  }

  /**
   * @template T
   * @param {Call} call @param {() => T} work
   */
  enter(call, work) {
    if (active !== this) return work();
    this.running = call;
    this.wake();
    return contexts.run(call, work);
  }

  /** Looks at the queue once the running step is over. */
  wake() {
    if (!this.woken) outside(() => setImmediate(() => this.betweenSteps()));
    this.woken = true;
  }

  betweenSteps() {
    this.woken = false;
    this.running = undefined;
    this.cause = "native code";
    const [first] = this.calls;
    if (this.unreported && active === this) {
      // Only now has the call come to rest in its awaits.
      const awaits = first.pendingAwaits();
      const { file, line } = this.unreported.file ? this.unreported : (awaits.at(-1) ?? this.unreported);
      this.report(first, { ...this.unreported, file, line, held: true, awaits });
      this.unreported = undefined;
    }
    if (this.released && first?.activity() !== "busy" && !this.queue.some(({ call }) => call === first)) this.parked = [];
    const next = this.next();
    if (next) {
      this.queue.splice(this.queue.indexOf(next), 1);
      this.wake();
      next.run();
    } else if (active === this) {
      this.tell();
    }
  }

  /** The oldest event of a call that is not parked, or else what has to come before that. */
  next() {
    let next = this.queue.find(({ call }) => !this.parked.includes(call));
    for (let earlier = next; earlier; ) {
      const later = (next = earlier);
      earlier = this.queue.slice(0, this.queue.indexOf(later)).find((event) => precedes(event, later));
    }
    return next;
  }

  /** Tells mcprace what the latest call is doing, or after the release all of them. */
  tell() {
    const begun = this.calls.filter((call) => call.noted.has("began"));
    if (begun.length === 0) return;
    const all = (this.released ? begun : this.calls.slice(-1)).map((call) => call.activity());
    const activity = ["busy", "waiting", "idle", "expecting"].find((one) => all.some((other) => other === one));
    const state = `${this.turn} ${activity}`;
    if (state !== this.told) this.send({ turn: this.turn, activity });
    this.told = state;
  }

  /** What a timer does after the plan is out of sight. */
  notePending() {
    for (const call of this.calls) {
      for (const [timer, at] of call.timers) if (!timer._destroyed) call.note("ungated", "a timer that outlasts the call", at);
    }
  }

  release() {
    clearTimeout(this.expiry);
    if (!this.released && this.parked.length > 0) {
      this.parked = this.calls.slice(1);
      for (const call of this.calls) Object.assign(call, { since: this.clock, steps: 0 });
    } else if (!this.released) {
      this.notePending();
    }
    this.released = true;
    this.wake();
  }

  end() {
    clearTimeout(this.expiry);
    this.parked = [];
    this.wake();
    active = undefined;
    contexts.disable();
  }
}

/** The timers that do not keep the process alive, which Node does not list. @type {Set<any>} */
const unreferenced = new Set();

/** Whether no timer is running. */
function atRest() {
  return !process.getActiveResourcesInfo().includes("Timeout") && [...unreferenced].every((timer) => timer._destroyed);
}

function install() {
  const sample = setTimeout(() => {}, 1);
  const prototype = Object.getPrototypeOf(sample);
  clearTimeout(sample);
  prototype.unref = new Proxy(prototype.unref, {
    apply(real, timer, args) {
      if (unreferenced.size % 256 === 255) for (const known of unreferenced) if (known._destroyed) unreferenced.delete(known);
      unreferenced.add(timer);
      return Reflect.apply(real, timer, args);
    },
  });
  // Node forgets an immediate once it has fired, and ours may be held after that.
  globalThis.clearImmediate = timers.clearImmediate = new Proxy(timers.clearImmediate, {
    apply(real, self, args) {
      if (Object(args[0]) === args[0]) cleared.add(args[0]);
      return Reflect.apply(real, self, args);
    },
  });
}

module.exports = { Call, Plan, atRest, cleared, current, install, outside, plan: () => active, context: () => contexts.getStore() };
