// From the stack to lines of the server's own source, through source maps.
"use strict";
const { readFileSync, realpathSync } = require("node:fs");
const modules = require("node:module");
const path = require("node:path");
const url = require("node:url");

/** @typedef {{file: string, line: number}} Source */
/** @typedef {Source & {name: string, body: string, start: number}} Frame `body` and `start` are the same for all frames of one function. */

const HOOK = path.dirname(__dirname) + path.sep;
const LIBRARY = `${path.sep}node_modules${path.sep}`;
const DEEPEST_STACK = 60;
const LONGEST_STATEMENT = 30;
const LONGEST_LINE = 400;
/** @type {Source} */
const NOWHERE = { file: "", line: 0 };

/**
 * A failure of ours must never become the server's.
 * @template T
 * @param {() => T} work
 */
function quietly(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/**
 * @template T
 * @param {(file: string) => T} compute
 * @returns {(file: string) => T | undefined}
 */
function remembered(compute) {
  const known = new Map();
  return (file) => (known.has(file) ? known : known.set(file, quietly(() => compute(file)))).get(file);
}

/** The folder of the package that was launched, if that is an installed one. */
const launched = quietly(() => /^.*[\\/]node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+[\\/]/.exec(realpathSync(process.argv[1]))?.[0]);

/** @param {string} name */
const asPath = (name) => (name.startsWith("file:") ? url.fileURLToPath(name) : name);
const pathOf = remembered(asPath);

const sourceMapOf = remembered((file) => {
  const loaded = modules.findSourceMap(file);
  const link = loaded ? undefined : [...readFileSync(file, "utf8").matchAll(/^\/\/# sourceMappingURL=(\S+)/gm)].at(-1)?.[1];
  if (!link) return loaded;
  const inline = link.match(/^data:.*base64,(.*)/)?.[1];
  const place = inline ? file : url.fileURLToPath(new URL(link, url.pathToFileURL(file)));
  const map = JSON.parse(inline ? Buffer.from(inline, "base64").toString() : readFileSync(place, "utf8"));
  /** @param {string} source */
  const absolute = (source) => path.resolve(path.dirname(place), map.sourceRoot ?? "", asPath(source));
  return new modules.SourceMap({ ...map, sources: map.sources.map(absolute) });
});

const linesOf = remembered((file) => readFileSync(file, "utf8").split("\n"));

/** @param {string} file */
function isOwn(file) {
  const inPackage = file.slice(launched && file.startsWith(launched) ? launched.length - 1 : 0);
  return path.isAbsolute(file) && !file.startsWith(HOOK) && !inPackage.includes(LIBRARY);
}

/** Nothing for a frame of a library, of Node or of ours. @param {NodeJS.CallSite} site @returns {Frame | undefined} */
function ownFrame(site) {
  const built = pathOf(site.getFileName() ?? "") ?? "";
  if (!isOwn(built)) return undefined;
  const line = site.getLineNumber() ?? 1;
  const entry = sourceMapOf(built)?.findEntry(line - 1, (site.getColumnNumber() ?? 1) - 1);
  const source = entry && "originalSource" in entry && entry.originalSource ? { file: asPath(entry.originalSource), line: entry.originalLine + 1 } : { file: built, line };
  const start = site.getEnclosingLineNumber() ?? 0;
  const body = `${built}:${start}:${site.getEnclosingColumnNumber()}`;
  // A bundle holds its libraries too.
  if (!isOwn(source.file)) return undefined;
  // An installed package may ship its map without its source. Its built line is then the one that can be read, unless it is minified.
  const unshipped = launched && !linesOf(source.file) && (linesOf(built)?.[line - 1]?.length ?? Infinity) <= LONGEST_LINE;
  return { ...(unshipped ? { file: built, line } : source), name: site.getFunctionName() ?? "", body, start };
}

/** The callers of a function that is running, the innermost first. @param {Function} callee */
function callers(callee, limit = DEEPEST_STACK) {
  const { prepareStackTrace, stackTraceLimit } = Error;
  /** @type {{stack?: NodeJS.CallSite[]}} */
  const holder = {};
  try {
    Error.prepareStackTrace = (_, all) => all;
    Error.stackTraceLimit = limit;
    Error.captureStackTrace(holder, callee);
    return holder.stack ?? [];
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}

/** The frames of own code that run or await now, the innermost first. */
function ownFrames() {
  return quietly(() => callers(ownFrames).flatMap((site) => ownFrame(site) ?? [])) ?? [];
}

/** @returns {Source} */
function here(frames = ownFrames()) {
  const { file, line } = frames[0] ?? NOWHERE;
  return { file, line };
}

/**
 * The line of the statement that follows this one in its block, or 0 if the function does nothing more or the text does
 * not tell. It goes by indentation.
 * @param {Source} source
 */
function nextLine({ file, line }) {
  const [own = "", ...later] = linesOf(file)?.slice(line - 1, line + LONGEST_STATEMENT) ?? [];
  if (/^\s*return\b|=>.*\bawait\b/.test(own)) return 0;
  let depth = own.search(/\S/);
  for (const [index, text] of later.entries()) {
    const indent = text.search(/\S/);
    if (indent < 0 || indent > depth || /^\s*(\/[/*]|\*)/.test(text)) continue;
    // A wrapper takes a result, and hands it on.
    if (/=\s*await\b/.test(own) && /^\s*return\b/.test(text)) return 0;
    if (!/^\s*[)\]}]/.test(text)) return indent === depth ? line + index + 1 : 0;
    if (indent < depth) {
      // The end of a block leads on only if the block is a branch or a loop, and not a function.
      const opening = linesOf(file)?.slice(0, line - 1).reverse().find((earlier) => earlier.search(/\S/) === indent);
      if (!/^\s*(\} *)?(if|else|for|while|try|catch|finally)\b/.test(opening ?? "")) return 0;
      depth = indent;
    }
  }
  return 0;
}

module.exports = { NOWHERE, asPath, callers, here, linesOf, nextLine, ownFrame, ownFrames, quietly };
