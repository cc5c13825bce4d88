// The module hooks of reload.cjs. Node never evaluates an ES module twice, so each life's own modules get URLs of their own.
"use strict";
const fs = require("node:fs");
const url = require("node:url");

const LIFE = "mcprace-life";
/** @type {{root: string, lives: Int32Array, list: string}} */
let given;
const listed = new Set();

/**
 * Whether a file is of the server, and not of a library or of these hooks.
 * @param {string} file @param {string} root the folder of the installed package that was launched, if one was
 */
function isOwn(file, root) {
  const below = root && file.startsWith(root) ? file.slice(root.length - 1) : file;
  return file.startsWith("/") && !file.startsWith(`${__dirname}/`) && !below.includes("/node_modules/") && !file.endsWith(".node");
}

/** @type {import("node:module").InitializeHook} */
function initialize(data) {
  given = data;
}

/** @type {import("node:module").ResolveHook} */
async function resolve(specifier, context, next) {
  const found = await next(specifier, context);
  const file = found.url.startsWith("file:") ? url.fileURLToPath(found.url) : "";
  if (!isOwn(file, given.root)) return found;
  if (!listed.has(file)) fs.appendFileSync(given.list, `${file}\n`);
  listed.add(file);
  const renewed = new URL(found.url);
  renewed.searchParams.set(LIFE, String(Atomics.load(given.lives, 0)));
  return { ...found, url: renewed.href };
}

/**
 * Gives a module its usual `import.meta.url`, by which many tell that they are the main one. No line moves.
 * @type {import("node:module").LoadHook}
 */
async function load(address, context, next) {
  const loaded = await next(address, context);
  const usual = new URL(address);
  if (!usual.searchParams.has(LIFE) || !loaded.format?.startsWith("module") || !loaded.source) return loaded;
  usual.searchParams.delete(LIFE);
  const source = typeof loaded.source === "string" ? loaded.source : new TextDecoder().decode(loaded.source);
  return { ...loaded, source: `import.meta.url=${JSON.stringify(usual.href)};${source.replace(/^#!/, "//")}` };
}

module.exports = { isOwn, initialize, resolve, load };
