// Refuses changes to files that are older than the run and lie outside the state folder. hook.cjs loads it.
// mcprace_guard.py does the same for Python, and FileGuard.java describes what both are told and report.
"use strict";
const children = require("node:child_process");
const fs = require("node:fs");
const modules = require("node:module");
const path = require("node:path");
const url = require("node:url");

/** @typedef {{folder: string, since: number, disposable: string, code: string}} Orders */
/** @typedef {"read" | "append" | "write" | "remove"} Use */
/** @typedef {[Use, unknown][]} Uses */

/** @type {Orders} */
const orders = JSON.parse(process.env.MCPRACE_GUARD ?? "");
const STATE = process.env.MCPRACE_GUARD_STATE ?? "";
const FLAGS = [process.env.MCPRACE_INSTANCE, "all"].map((tag) => path.join(orders.folder, `armed-${tag}`));
const DISPOSABLE = new RegExp(orders.disposable, "i");
const CODE = new RegExp(orders.code, "i");
const { appendFileSync, existsSync, lstatSync, readFileSync, readdirSync } = fs;
const realPath = fs.realpathSync.native;
const { O_WRONLY, O_RDWR, O_APPEND, O_TRUNC, O_EXCL } = fs.constants;

/** @type {Set<string>} */
const reported = new Set();
let inside = false;

/** @param {string} list @param {string} file */
function report(list, file) {
  if (!reported.has(list + file)) {
    reported.add(list + file);
    try {
      appendFileSync(path.join(orders.folder, list), JSON.stringify(file) + "\n");
    } catch {
      // The run is over. A refusal holds all the same.
    }
  }
}

/** @param {string} list @returns {string[]} */
function listed(list) {
  const file = path.join(orders.folder, list);
  const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n").slice(0, -1) : [];
  return lines.map((line) => JSON.parse(line));
}

/** mcprace removes the folder when it ends, and a server that outlives it may still flush. */
const armed = () => FLAGS.some(existsSync) || !existsSync(orders.folder);

/** @param {string} file @param {string} folder */
const within = (file, folder) => folder !== "" && (file + path.sep).startsWith(folder + path.sep);

/** @param {string} file */
const exempt = (file) => within(file, STATE) || within(file, orders.folder) || DISPOSABLE.test(file.replaceAll(path.sep, "/"));

/** The file, or a file in the folder, that is not the run's own. @param {string} file @returns {string | undefined} */
function usersFile(file) {
  if (exempt(file)) return undefined;
  const status = lstatSync(file);
  const old = (status.birthtimeMs || status.ctimeMs) < orders.since;
  if (status.isDirectory()) {
    for (const name of old ? readdirSync(file) : []) {
      const found = usersFile(path.join(file, name));
      if (found) return found;
    }
    return undefined;
  }
  // One that was saved anew since it was read looks young.
  return (status.isFile() || status.isSymbolicLink()) && (old || listed("read").includes(file)) ? file : undefined;
}

/** The file that this use would harm. @param {Use} use @param {unknown} name */
function harmed(use, name) {
  // A descriptor or a handle was judged when it was opened.
  if (typeof name !== "string" && !Buffer.isBuffer(name) && !(name instanceof URL)) return undefined;
  const given = name instanceof URL ? url.fileURLToPath(name) : String(name);
  if (use === "read" && CODE.test(given.replaceAll(path.sep, "/"))) return undefined;
  if (!existsSync(given)) return undefined;
  const file = use === "remove" ? path.join(realPath(path.dirname(given)), path.basename(given)) : realPath(given);
  if (use !== "remove" && !lstatSync(file).isFile()) return undefined;
  const found = reported.has(`read${file}`) ? file : usersFile(file);
  if (found && use === "read") report("read", found);
  // What is only added to and never read is a log.
  return found && use !== "read" && armed() && (use !== "append" || listed("read").includes(found)) ? found : undefined;
}

/** Another program is out of our sight, so it may not be pointed at a file whose records the server shows. @param {any[]} args */
function handedOver(args) {
  const options = args.find((arg) => arg?.constructor === Object);
  const cwd = path.resolve(String(options?.cwd ?? ""));
  const line = args.flat().filter((arg) => typeof arg === "string").join(" ");
  const words = [...args.flat(), ...line.split(/[\s"'<>=;|&]+/)].filter((word) => word && typeof word === "string");
  const places = [cwd, ...words.map((word) => path.resolve(cwd, word))].filter(existsSync).map((place) => realPath(place));
  return listed("shown").find(
    (file) => line.includes(file) || places.some((place) => place === file || (place === path.dirname(file) && place !== process.cwd())),
  );
}

/** @param {unknown} file @param {unknown} flags @returns {Uses} */
function opening(file, flags) {
  const has = (/** @type {number} */ bits, /** @type {RegExp} */ letters) =>
    typeof flags === "number" ? (flags & bits) !== 0 : typeof flags === "string" && letters.test(flags);
  if (has(O_EXCL, /x/)) return [];
  if (!has(O_WRONLY | O_RDWR | O_TRUNC, /[wa+]/)) return [["read", file]];
  return [[has(O_APPEND, /a/) && !has(O_TRUNC, /w/) ? "append" : "write", file]];
}

/** Where a copy of a file or a folder lands. @param {string} from @param {string} to @returns {Uses} */
function copying(from, to) {
  return existsSync(to) && lstatSync(from).isDirectory()
    ? readdirSync(from).flatMap((name) => copying(path.join(from, name), path.join(to, name)))
    : [["write", to]];
}

/** @type {Record<string, (args: any[]) => Uses>} */
const USES = {
  open: ([file, flags]) => opening(file, flags),
  readFile: ([file, options]) => opening(file, options?.flag),
  writeFile: ([file, , options]) => opening(file, options?.flag ?? "w"),
  appendFile: ([file, , options]) => opening(file, options?.flag ?? "a"),
  truncate: ([file]) => [["write", file]],
  copyFile: ([, to, mode]) => (mode & fs.constants.COPYFILE_EXCL ? [] : [["write", to]]),
  cp: ([from, to]) => copying(String(from), String(to)),
  rename: ([from, to]) => [["remove", from], ["remove", to]],
  unlink: ([file]) => [["remove", file]],
  rm: ([file]) => [["remove", file]],
  rmdir: ([file, options]) => (options?.recursive ? [["remove", file]] : []),
};

/** The error for a call that may not go ahead. @param {() => string | undefined} judge */
function refusal(judge) {
  if (inside) return undefined;
  inside = true;
  try {
    const file = judge();
    if (!file) return undefined;
    report("refused", file);
    return Object.assign(new Error(`EACCES: mcprace keeps files outside {dir} as they are, '${file}'`), { code: "EACCES", path: file });
  } catch {
    // The path cannot be looked at, and the call itself will say why.
    return undefined;
  } finally {
    inside = false;
  }
}

/**
 * @param {any} owner @param {string} key @param {(args: any[]) => string | undefined} judge
 * @param {(error: Error, args: any[]) => unknown} fail
 */
function guard(owner, key, judge, fail) {
  if (!owner[key]) return;
  owner[key] = new Proxy(owner[key], {
    apply(real, self, args) {
      const error = refusal(() => judge(args));
      return error ? fail(error, args) : Reflect.apply(real, self, args);
    },
  });
}

/** @param {Error} error */
function raise(error) {
  throw error;
}

for (const [name, uses] of Object.entries(USES)) {
  const judge = (/** @type {any[]} */ args) => uses(args).map(([use, file]) => harmed(use, file)).find(Boolean);
  guard(fs.promises, name, judge, (error) => Promise.reject(error));
  guard(fs, name, judge, (error, args) => process.nextTick(args.at(-1), error));
  guard(fs, `${name}Sync`, judge, raise);
}
for (const name of ["spawnSync", "execSync", "execFileSync"]) guard(children, name, handedOver, raise);
// Every asynchronous way to start a program ends here.
guard(children.ChildProcess.prototype, "spawn", ([{ args, cwd }]) => handedOver([args, { cwd }]), raise);
modules.syncBuiltinESMExports();
report("loaded", String(process.pid));
