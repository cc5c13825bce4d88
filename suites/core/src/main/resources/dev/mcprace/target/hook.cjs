// Loaded into a Node.js server by NODE_OPTIONS. While mcprace has left a plan in the channel, it notes each access to
// the state folder, and delays the one that the plan names. See docs/reference/hooks.md.
"use strict";
const fs = require("node:fs");
const modules = require("node:module");
const path = require("node:path");
const url = require("node:url");

/** @typedef {{id: number, point: string, truncated: boolean, millis: number}} Plan */
/** @typedef {{file: string, line: number}} Source */
/** @typedef {{kind: string, file: string, flags?: string, mode?: number}} Access */
/** @typedef {"promise" | "callback" | "sync"} Style */

// Deno and Bun may obey NODE_OPTIONS too. Their own file functions pass us by, and Deno may forbid a look at a variable.
const IS_NODE = !("Deno" in globalThis) && !process.versions.bun;
const STATE = (IS_NODE && process.env.MCPRACE_HOOK_STATE) || "";
const CHANNEL = (IS_NODE && process.env.MCPRACE_HOOK) || __dirname;
const PLAN = path.join(CHANNEL, "plan");
const MOST_ENTRIES = 2000;
const LIBRARY = `${path.sep}node_modules${path.sep}`;

let inside = false;
let seen = { id: 0, entries: 0, points: /** @type {Map<string, number>} */ (new Map()) };
/** @type {Map<string, modules.SourceMap | undefined>} */
const sourceMaps = new Map();

/**
 * Node's own functions call each other, and ours call them, so only the outermost call counts.
 * @template T
 * @param {() => T} work
 */
function unhooked(work) {
  const before = inside;
  inside = true;
  try {
    return work();
  } finally {
    inside = before;
  }
}

/**
 * A failure of ours must never become the server's.
 * @template T
 * @param {() => T} work
 */
function quietly(work) {
  try {
    return unhooked(work);
  } catch {
    return undefined;
  }
}

/** @returns {Plan | undefined} */
function readPlan() {
  return quietly(() => (fs.existsSync(PLAN) ? JSON.parse(fs.readFileSync(PLAN, "utf8")) : undefined));
}

/** @param {string} name @param {object} entry */
function report(name, entry) {
  quietly(() => fs.appendFileSync(path.join(CHANNEL, name), JSON.stringify(entry) + "\n"));
}

/** The folder of the package that was launched, if that is an installed one. */
const launched = IS_NODE && quietly(() => /^.*[\\/]node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+[\\/]/.exec(fs.realpathSync(process.argv[1]))?.[0]);

/** @param {string} file */
function sourceMapOf(file) {
  if (!sourceMaps.has(file)) {
    const read = () => {
      const link = [...fs.readFileSync(file, "utf8").matchAll(/^\/\/# sourceMappingURL=(\S+)/gm)].at(-1)?.[1];
      const inline = link?.match(/^data:.*base64,(.*)/)?.[1];
      const place = url.fileURLToPath(new URL(inline || !link ? "" : link, url.pathToFileURL(file)));
      const map = JSON.parse(inline ? Buffer.from(inline, "base64").toString() : link ? fs.readFileSync(place, "utf8") : "");
      /** @param {string} source */
      const absolute = (source) => path.resolve(path.dirname(place), map.sourceRoot ?? "", source);
      return new modules.SourceMap({ ...map, sources: map.sources.map(absolute) });
    };
    sourceMaps.set(file, modules.findSourceMap(file) ?? quietly(read));
  }
  return sourceMaps.get(file);
}

/** @param {string} name */
const asPath = (name) => (name.startsWith("file:") ? url.fileURLToPath(name) : name);

/** @param {NodeJS.CallSite} site @returns {Source} */
function original(site) {
  const file = asPath(site.getFileName() ?? "");
  const line = site.getLineNumber() ?? 1;
  const entry = path.isAbsolute(file) && sourceMapOf(file)?.findEntry(line - 1, (site.getColumnNumber() ?? 1) - 1);
  return entry && "originalSource" in entry && entry.originalSource
    ? { file: asPath(entry.originalSource), line: entry.originalLine + 1 }
    : { file, line };
}

/** The innermost frame of the server's own code, or else of a library. */
function source() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  /** @type {{stack?: NodeJS.CallSite[]}} */
  const holder = {};
  /** @type {NodeJS.CallSite[]} */
  let sites;
  try {
    Error.prepareStackTrace = (_, all) => all;
    Error.stackTraceLimit = 60;
    Error.captureStackTrace(holder);
    sites = holder.stack ?? [];
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
  const frames = sites.map(original).filter(({ file }) => path.isAbsolute(file) && path.dirname(file) !== __dirname);
  const own = frames.find(({ file }) => !file.slice(launched && file.startsWith(launched) ? launched.length - 1 : 0).includes(LIBRARY));
  return own ?? frames[0] ?? { file: "", line: 0 };
}

/** @param {unknown} flags */
function writes(flags) {
  return typeof flags === "number" ? (flags & (fs.constants.O_WRONLY | fs.constants.O_RDWR)) !== 0 : typeof flags === "string" && /[wa+]/.test(flags);
}

/** @type {Record<string, (args: any[]) => Access>} */
const ACCESSES = {
  readFile: ([file]) => ({ kind: "read", file }),
  readdir: ([file]) => ({ kind: "read", file }),
  open: ([file, flags, mode]) => ({ kind: writes(flags) ? "write" : "read", file, flags, mode }),
  writeFile: ([file, , options]) => ({ kind: "write", file, flags: options?.flag ?? "w", mode: options?.mode }),
  appendFile: ([file]) => ({ kind: "write", file }),
  truncate: ([file]) => ({ kind: "write", file }),
  unlink: ([file]) => ({ kind: "write", file }),
  rm: ([file]) => ({ kind: "write", file }),
  rename: ([, file]) => ({ kind: "write", file }),
  copyFile: ([, file]) => ({ kind: "write", file }),
};

/**
 * Notes the access, and gives the plan if the access is to wait.
 * @param {string} name @param {any[]} args @param {Style} style
 */
function note(name, args, style) {
  const access = ACCESSES[name](args);
  // A descriptor or a handle was noted when it was opened.
  const named = typeof access.file === "string" || Buffer.isBuffer(access.file) || Object(access.file) instanceof URL;
  const file = named ? path.resolve(asPath(String(access.file))) : "";
  const plan = (file + path.sep).startsWith(STATE + path.sep) ? readPlan() : undefined;
  if (!plan) return undefined;
  if (seen.id !== plan.id) seen = { id: plan.id, entries: 0, points: new Map() };
  if (++seen.entries > MOST_ENTRIES) return undefined;

  const from = source();
  const place = `${name} ${path.basename(from.file)}:${from.line}`;
  const nth = (seen.points.get(`${access.kind} ${place}`) ?? 0) + 1;
  seen.points.set(`${access.kind} ${place}`, nth);
  const point = access.kind === "write" ? `${place} ${nth}` : "";
  const held = point !== "" && point === plan.point;
  const truncates = access.flags === "w" || access.flags === "w+";
  if (held && truncates && plan.truncated) {
    // The first half of what the call would do, which cannot be seen from here otherwise.
    fs.closeSync(fs.openSync(file, "w", typeof access.mode === "number" ? access.mode : undefined));
  }
  report("trace", { kind: access.kind, path: path.relative(STATE, file), ...from, point, truncates, held, blocking: style === "sync" });
  return held ? plan : undefined;
}

/** @param {Plan} plan */
function holding(plan) {
  const end = performance.now() + plan.millis;
  return () => performance.now() < end && readPlan()?.point === plan.point;
}

/** @param {Plan} plan */
async function wait(plan) {
  for (const held = holding(plan); held(); ) await new Promise((done) => setTimeout(done, 1));
}

/** @param {any} owner @param {string} key @param {string} name @param {Style} style */
function hook(owner, key, name, style) {
  owner[key] = new Proxy(owner[key], {
    apply(real, self, args) {
      const proceed = () => unhooked(() => Reflect.apply(real, self, args));
      const plan = inside ? undefined : quietly(() => note(name, args, style));
      if (!plan) return proceed();
      if (style === "promise") return wait(plan).then(proceed);
      if (style === "callback") return void wait(plan).then(proceed).catch(args.at(-1));
      for (const held = holding(plan); held(); ) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
      return proceed();
    },
  });
}

/** What the heap holds once its garbage is gone, which the size of the process does not tell. */
function reportHeap() {
  const request = path.join(CHANNEL, `measure-${process.pid}`);
  if (fs.existsSync(request)) {
    require("node:v8").setFlagsFromString("--expose-gc");
    require("node:vm").runInNewContext("gc")();
    const { heapUsed, external } = process.memoryUsage();
    fs.writeFileSync(request, String(heapUsed + external));
    fs.renameSync(request, path.join(CHANNEL, `heap-${process.pid}`));
  }
}

if (IS_NODE && process.env.MCPRACE_GUARD) require("./guard.cjs");
if (STATE) {
  for (const name of Object.keys(ACCESSES)) {
    hook(fs.promises, name, name, "promise");
    hook(fs, name, name, "callback");
    hook(fs, `${name}Sync`, name, "sync");
  }
  modules.syncBuiltinESMExports();
}
if (IS_NODE && require("node:worker_threads").isMainThread) {
  report("processes", { pid: process.pid, runtime: "node" });
  setInterval(() => quietly(reportHeap), 50).unref();
  if (fs.existsSync(path.join(__dirname, "reset"))) require("./reload.cjs");
}
