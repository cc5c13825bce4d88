#!/usr/bin/env node
import { spawn, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const beside = (name) => fileURLToPath(new URL(name, import.meta.url));

function installedJava() {
  const java = process.env.JAVA_HOME ? join(process.env.JAVA_HOME, "bin", "java") : "java";
  const found = /version "(\d+)/.exec(spawnSync(java, ["-fullversion"], { encoding: "utf8" }).stderr ?? "");
  if (!found || Number(found[1]) < 17) {
    console.error(`mcprace: Java 17 or newer is needed, and '${java}' ${found ? "is older" : "was not found"}. Install it, or set JAVA_HOME.`);
    process.exit(2);
  }
  return java;
}

const words = process.argv.slice(2);
const flags = [
  "-XX:+UseSerialGC",
  // The optimizing compiler pays off only in long runs.
  `-XX:TieredStopAtLevel=${["fuzz", "check"].includes(words[0]) ? 4 : 1}`,
  `-XX:SharedArchiveFile=${beside("mcprace.jsa")}`,
  "-Xlog:disable",
  `-Dmcprace.archive=${beside("mcprace.jsa")}`,
  `-Dmcprace.launcher=${process.argv[1]}`,
];
const java = existsSync(beside("runtime")) ? beside("runtime/bin/java") : installedJava();
const child = spawn(java, [...flags, "-jar", beside("mcprace.jar"), ...words], { stdio: "inherit" });
child.on("error", (error) => {
  console.error(`mcprace: cannot start its Java runtime: ${error.message}`);
  process.exit(2);
});
// The jar cleans up and writes its report; this process only has to outlive it.
process.on("SIGINT", () => process.platform === "win32" || child.kill("SIGINT"));
process.on("SIGTERM", () => child.kill("SIGTERM"));
child.on("exit", (code, signal) => process.exit(code ?? 128 + (signal ? constants.signals[signal] : 0)));
