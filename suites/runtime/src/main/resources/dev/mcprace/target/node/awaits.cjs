// Follows the awaits of the server's own code within one call, so that a hold can name them.
"use strict";
const source = require("./source.cjs");

/** @typedef {import("./source.cjs").Frame} Frame */

/** Node's own frames may lie between a promise hook and the code that made the promise. */
const NEAREST_FRAMES = 3;
/** A look at the stack for each promise would slow down a call that makes them by the million. */
const MOST_LOOKS = 5000;

/** The functions that take requests off the wire. They await every tool alike. @type {Set<string>} */
const entrances = new Set();

class Awaits {
  /** The own frames at each await that has not resumed. @type {Map<Promise<unknown>, Frame[]>} */
  pending = new Map();
  looks = 0;

  /**
   * Gives the place, if the new promise is one by which own code waits for another.
   * @param {Promise<unknown>} promise @param {Function} hook the one that is running @param {boolean} arriving
   */
  began(promise, hook, arriving) {
    if (++this.looks > MOST_LOOKS) return undefined;
    const maker = source.callers(hook, NEAREST_FRAMES).find((site) => !/^$|promise_hooks$/.test(site.getFileName() ?? ""));
    const frames = maker && source.ownFrame(maker) ? source.ownFrames() : [];
    if (frames.length === 0) return undefined;
    if (arriving) entrances.add(frames[frames.length - 1].body);
    this.pending.set(promise, frames);
    return frames[0];
  }

  /** @param {Promise<unknown>} promise */
  resumed(promise) {
    this.pending.delete(promise);
  }

  /** The longest chain of own functions that await each other now, the outermost first. */
  chain() {
    const stacks = [...this.pending.values()].map((frames) => frames.filter((frame) => !entrances.has(frame.body)));
    const awaiting = new Map([...this.pending.values()].map(([frame]) => [frame.body, frame]));
    return stacks
      .map((frames) => frames.flatMap((frame) => awaiting.get(frame.body) ?? []))
      .reduce((longest, other) => (other.length >= longest.length ? other : longest), [])
      .reverse();
  }
}

module.exports = { Awaits };
