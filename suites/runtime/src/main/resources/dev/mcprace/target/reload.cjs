// Gives a Node.js server new lives in one process: its own modules are evaluated again, and its libraries stay loaded.
// hook.cjs loads it where mcprace listens on the socket `reset`. Origin.java has the protocol. See docs/reference/resets.md.
"use strict";
const fs = require("node:fs");
const modules = require("node:module");
const net = require("node:net");
const path = require("node:path");
const url = require("node:url");
const { isModuleNamespaceObject } = require("node:util").types;
const { Life, globalNames } = require("./reload-life.cjs");
const { isOwn } = require("./reload-loader.cjs");

/** @typedef {{order: string, http: boolean, boundary: string}} Order */

const OWN_FILES = path.join(__dirname, "own-files");
const lives = new Int32Array(new SharedArrayBuffer(4));
const runMain = modules.runMain;

/** The own files that have passed the loader's hooks. */
const ownImports = () => (fs.existsSync(OWN_FILES) ? fs.readFileSync(OWN_FILES, "utf8").split("\n") : []);

/** @param {string} entry @param {net.Socket} control */
function serve(entry, control) {
  const root = /^.*\/node_modules\/(@[^/]+\/)?[^/]+\//.exec(fs.existsSync(entry) ? fs.realpathSync(entry) : entry)?.[0] ?? "";
  const cwd = process.cwd();
  const firstGlobals = new Set(globalNames());
  /** @type {Life | undefined} */
  let life;
  /** @type {NodeJS.ProcessEnv | undefined} */
  let env;

  /** @param {string} event @param {object} [details] */
  const say = (event, details) => control.write(JSON.stringify({ event, runtime: "node", pid: process.pid, ...details }) + "\n");
  const ownCommonJs = () => Object.keys(require.cache).filter((file) => isOwn(file, root));

  /** @param {Order} order */
  function start({ http }) {
    if (life) {
      Atomics.add(lives, 0, 1);
      for (const file of ownCommonJs()) delete require.cache[file];
      for (const name of Object.keys(process.env)) if (!(name in (env ?? {}))) delete process.env[name];
      Object.assign(process.env, env);
      process.chdir(cwd);
    }
    life = new Life((file) => isOwn(file, root), http, () => {
      // Not as it was at the launch, since a library may have added to it as it loaded.
      env ??= { ...process.env };
      control.ref();
      say(lives[0] === 0 ? "ready" : "started");
    });
    runMain(entry);
  }

  /** A global outlives the module that made it. Libraries have theirs, so it counts if the server's own code names it. */
  function ownGlobal() {
    const added = globalNames().filter((name) => !firstGlobals.has(name));
    // The own ES modules are known from the second life on.
    if (added.length === 0 || lives[0] === 0) return "";
    const sources = [...new Set([...ownImports(), ...ownCommonJs()])].filter((file) => fs.existsSync(file)).map((file) => fs.readFileSync(file, "utf8"));
    const named = added.find((name) => sources.some((source) => source.includes(name)));
    for (const name of added) firstGlobals.add(name);
    return named ? `the global ${named}` : "";
  }

  /** `require` passes the loader's hooks by, so such a module would keep its state. */
  function requiredEsModule() {
    return ownCommonJs().some((file) => isModuleNamespaceObject(require.cache[file]?.exports)) ? "an ES module that is loaded by require" : "";
  }

  /** @param {Order} order */
  async function end({ boundary }) {
    life?.detach();
    say("detached");
    const hazard = (await life?.end(boundary)) || ownGlobal() || requiredEsModule();
    if (!hazard && lives[0] === 0) {
      // Only now, since the loader's thread would slow down the loading of every library.
      const loader = url.pathToFileURL(path.join(__dirname, "reload-loader.cjs"));
      modules.register(loader, { data: { root, lives, list: OWN_FILES } });
    }
    await new Promise((written) => process.stdout.write(boundary, written));
    say(hazard ? "unsafe" : "ended", { why: hazard });
  }

  require("node:readline")
    .createInterface({ input: control })
    .on("error", () => {})
    .on("line", (line) => {
      /** @type {Order} */
      const order = JSON.parse(line);
      if (order.order === "end") return void end(order).catch((error) => say("unsafe", { why: String(error) }));
      // A wrapper such as npx never gets ready, and is to end when it would have.
      if (!life) control.unref();
      // Out of this handler, so that an error of the server's is as uncaught as at a launch.
      setImmediate(start, order);
    });
  // With no socket, mcprace has chosen another process, whose child this one is. Any other end means that it is gone.
  let chosenAnother = false;
  control.on("error", (/** @type {NodeJS.ErrnoException} */ error) => (chosenAnother = error.code === "ENOENT"));
  control.on("close", () => (chosenAnother ? runMain(entry) : process.kill(process.pid, "SIGKILL")));
  say("loaded");
}

// Node looks this function up when it has loaded the hooks.
Object.assign(modules, {
  runMain(entry = process.argv[1]) {
    Object.assign(modules, { runMain });
    serve(entry, net.connect(path.join(__dirname, "reset")));
  },
});
