// The socket to mcprace, with one JSON object a line. HookChannel.java describes the messages.
"use strict";
const { existsSync, readFileSync } = require("node:fs");
const net = require("node:net");
const path = require("node:path");

/** @type {net.Socket | undefined} */
let socket;

/** @param {object} message */
function send(message) {
  if (socket?.writable) socket.write(JSON.stringify(message) + "\n");
}

/**
 * Drops any earlier connection. The new one never keeps the process alive.
 * @param {string} folder @param {(order: any) => void} obey @param {() => void} lost
 */
function open(folder, obey, lost) {
  socket?.destroy();
  const file = path.join(folder, "address");
  const [port, token] = existsSync(file) ? readFileSync(file, "utf8").split(" ") : [];
  const opened = port ? net.connect({ port: Number(port), host: "127.0.0.1", noDelay: true }) : net.connect(path.join(folder, "socket"));
  let unfinished = "";
  socket = opened.unref().setEncoding("utf8");
  opened.on("error", () => {});
  opened.on("close", () => socket === opened && lost());
  opened.on("data", (text) => {
    const lines = (unfinished + text).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) obey(JSON.parse(line));
  });
  send({ hello: "node", pid: process.pid, token, acknowledges: true });
}

/** @param {net.Socket} other */
const isOurs = (other) => other === socket;

module.exports = { open, send, isOurs };
