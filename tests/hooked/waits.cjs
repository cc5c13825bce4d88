// A server for tests/test_node_hook.py, with a check and an act on either side of each kind of wait.
"use strict";
const { execFile } = require("node:child_process");
const crypto = require("node:crypto");
const { once } = require("node:events");
const fs = require("node:fs");
const http = require("node:http");
const net = require("node:net");
const timers = require("node:timers/promises");
const { promisify } = require("node:util");
const { Worker } = require("node:worker_threads");
const zlib = require("node:zlib");

/** Listens on a port of its own, and never keeps the process alive. */
async function listening(server) {
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return server.on("connection", (socket) => socket.unref()).address().port;
}

const echoPort = listening(net.createServer((socket) => socket.pipe(socket)));
let webPort, shared, worker, debounce;
let lock = Promise.resolve();
const claimed = new Set();
const owed = [];
let log = [];

async function inThread(source) {
  const started = new Worker(source, { eval: true });
  const [message] = await once(started, "message");
  started.unref();
  return [started, message];
}

const waits = {
  microtask: () => undefined,
  timer: () => new Promise((done) => setTimeout(done, 1)),
  timerPromise: () => timers.setTimeout(1),
  immediate: () => timers.setImmediate(),
  file: () => fs.promises.readFile(__filename),
  fileCallback: () => promisify(fs.realpath.native)(__filename),
  stream: () => once(fs.createReadStream(__filename).resume(), "close"),
  crypto: () => promisify(crypto.pbkdf2)("a", "b", 1, 8, "sha256"),
  webCrypto: () => crypto.webcrypto.subtle.digest("SHA-256", Buffer.from("a")),
  zlib: () => promisify(zlib.gzip)("a"),
  child: () => promisify(execFile)("true"),
  fetch: async () => (await fetch(`http://127.0.0.1:${webPort}`)).text(),
  async socket() {
    const socket = net.connect(await echoPort, "127.0.0.1");
    await once(socket.end("a"), "data");
  },
  worker: () => (worker.postMessage(""), once(worker, "message")),
  sharedSocket: () => new Promise((done) => (owed.push(done), shared.write("a"))),
};

async function pause(kind) {
  await waits[kind](); // helps
}

let journal;
const functions = {
  ping() {},
  async prepare() {
    [, webPort] = await inThread(`const s = require("http").createServer((_, r) => r.end("a")).listen(0, "127.0.0.1", () => require("worker_threads").parentPort.postMessage(s.address().port))`);
    [worker] = await inThread(`const port = require("worker_threads").parentPort; port.on("message", () => port.postMessage("")).postMessage("")`);
    shared = net.connect(await echoPort, "127.0.0.1").unref();
    shared.on("data", (bytes) => owed.splice(0, bytes.length).forEach((done) => done()));
    await waits.sharedSocket();
    await waits.fetch();
  },
  async claim(kind, key) {
    if (claimed.has(key)) return false;
    await pause(kind); // waits
    claimed.add(key); // goes on
    return true;
  },
  claimLocked: (kind, key) => (lock = lock.then(() => functions.claim(kind, key))),
  async append(kind, entry) {
    await (typeof kind === "number" ? timers.setTimeout(kind) : pause(kind));
    log.push(entry);
  },
  openJournal: () => void (journal = fs.createWriteStream("journal", { flags: "a" })),
  jot: async () => void journal.write("line\n"),
  async jotAndWait() {
    await new Promise((written) => journal.write("line\n", written));
  },
  takeLog: () => log.splice(0),
  appendLater(entry, millis) {
    clearTimeout(debounce);
    debounce = setTimeout(() => (log = [...log, entry]), millis).unref();
  },
  async increment() {
    const handle = await fs.promises.open("count", "r+");
    const count = Number(await handle.readFile("utf8"));
    await handle.write(String(count + 1), 0);
    await handle.close();
    return count + 1;
  },
  save: (text) => fs.promises.writeFile("count", text),
  load: () => fs.promises.readFile("count", "utf8"),
  misuse: () => new Promise((done) => fs.writeFile("count", 5, done)).catch((error) => error.code),
  listen: () => listening(http.createServer(serve)),
};

async function answer(line, reply) {
  const { id, name, args } = JSON.parse(line);
  const result = await functions[name](...args);
  reply(JSON.stringify({ id, result }) + "\n");
}

function serve(request, response) {
  let body = "";
  request.on("data", (chunk) => (body += chunk)).on("end", () => answer(body, (text) => response.end(text)));
}

require("node:readline")
  .createInterface({ input: process.stdin })
  .on("line", (line) => answer(line, (text) => process.stdout.write(text)));
