// Tells what the server's own code wanted in place of one of mcprace's values. Only built-in searches can be seen, and no
// operator. Only a word that stands in quotes in the caller's source is told, since any other could be a secret.
"use strict";
const fs = require("node:fs");
const path = require("node:path");
const schedule = require("./schedule.cjs");
const source = require("./source.cjs");

const MARKER = /zq[a-z0-9]{6}/i;
const MOST_WORDS = 6;
const { existsSync } = fs;

/** @typedef {InstanceType<typeof schedule.Call>} Call */
/** @typedef {(self: any, argument: any) => [ours: unknown, words: unknown[], wanted?: (word: string) => string]} Miss */

/** @type {Miss} */
const inKeys = (self, key) => [key, [...self.keys()]];
/** @type {Miss} */
const inList = (self, item) => [item, Array.isArray(self) ? self : []];

/** Each with what it says when it finds nothing. @type {[owner: any, name: string, nothing: unknown, miss: Miss][]} */
const SEARCHES = [
  [Array.prototype, "includes", false, inList],
  [Array.prototype, "indexOf", -1, inList],
  [Set.prototype, "has", false, inKeys],
  [Map.prototype, "has", false, inKeys],
  [Map.prototype, "get", undefined, inKeys],
  [String.prototype, "startsWith", false, (self, start) => [self, [start], (word) => word + self]],
  [String.prototype, "endsWith", false, (self, end) => [self, [end], (word) => self + word]],
];

/** @type {(() => void)[]} */
const undo = [];
let inside = false;

/** @param {unknown} text @returns {text is string} */
const isOurs = (text) => typeof text === "string" && MARKER.test(text);

/** @param {Call | undefined} call @param {string} kind @param {string} ours @param {string} wanted */
function report(call, kind, ours, wanted) {
  call?.plan.report(call, { kind, point: ours, path: wanted, blocking: true, ...source.NOWHERE });
}

/** @param {Function} search @param {ReturnType<Miss>} miss */
function tell(search, [ours, words, wanted = (word) => word]) {
  const caller = source.callers(search, 1)[0];
  if (!isOurs(ours) || !caller || !source.ownFrame(caller)) return;
  const lines = source.linesOf(source.asPath(caller.getFileName() ?? "")) ?? [];
  /** @param {unknown} word @returns {word is string} */
  const isLiteral = (word) => typeof word === "string" && word !== "" && lines.some((line) => line.includes(`"${word}"`) || line.includes(`'${word}'`));
  for (const word of words.slice(0, MOST_WORDS).filter(isLiteral)) report(schedule.current(), "wanted_value", ours, wanted(word));
}

/** Until unwatch. */
function watch() {
  for (const [owner, name, nothing, miss] of SEARCHES) {
    const real = owner[name];
    owner[name] = function search(/** @type {unknown[]} */ ...args) {
      const result = Reflect.apply(real, this, args);
      if (result === nothing && undo.length > 0 && !inside && (isOurs(args[0]) || isOurs(this))) {
        inside = true;
        source.quietly(() => tell(search, miss(this, args[0])));
        inside = false;
      }
      return result;
    };
    undo.push(() => (owner[name] = real));
  }
}

function unwatch() {
  for (const step of undo.splice(0)) step();
}

/** For each file that a traced call asks for. @param {Call} call @param {string} file */
function sought(call, file) {
  if (undo.length > 0 && isOurs(file) && !existsSync(file)) report(call, "wanted_file", file, path.basename(file));
}

module.exports = { sought, unwatch, watch };
