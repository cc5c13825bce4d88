// Loaded into a Node.js server by NODE_OPTIONS. While mcprace has a plan, the hook traces each call's steps, and holds
// the first call at the point that the plan names. See docs/reference/hooks.md.
"use strict";

// Deno and Bun may obey NODE_OPTIONS too. Their own functions pass us by, and Deno may forbid a look at a variable.
if (!("Deno" in globalThis) && !process.versions.bun) {
  if (process.env.MCPRACE_GUARD) require("./guard.cjs");
  if (require("node:worker_threads").isMainThread) {
    require("./node/session.cjs").install();
    if (require("node:fs").existsSync(`${__dirname}/reset`)) require("./reload.cjs");
  }
}
