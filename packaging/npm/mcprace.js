#!/usr/bin/env node
import { spawn, spawnSync } from "node:child_process";
import { constants } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const java = process.env.JAVA_HOME ? join(process.env.JAVA_HOME, "bin", "java") : "java";
const found = /version "(\d+)/.exec(spawnSync(java, ["-version"], { encoding: "utf8" }).stderr ?? "");
if (!found || Number(found[1]) < 17) {
  console.error(`mcprace: Java 17 or newer is needed, and '${java}' ${found ? "is older" : "was not found"}. Install it, or set JAVA_HOME.`);
  process.exit(2);
}

const jar = fileURLToPath(new URL("mcprace.jar", import.meta.url));
const child = spawn(java, ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-jar", jar, ...process.argv.slice(2)], { stdio: "inherit" });
// The jar cleans up and writes its report; this process only has to outlive it.
process.on("SIGINT", () => process.platform === "win32" || child.kill("SIGINT"));
process.on("SIGTERM", () => child.kill("SIGTERM"));
child.on("exit", (code, signal) => process.exit(code ?? 128 + (signal ? constants.signals[signal] : 0)));
