// The official client's calls a second, for scripts/bench. Arguments: the server's command.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const client = new Client({ name: "bench", version: "1" });
await client.connect(new StdioClientTransport({ command: process.argv[2], args: process.argv.slice(3) }));

/** @param {number} millis */
async function rate(millis) {
  const began = performance.now();
  let calls = 0;
  const caller = async () => {
    for (; performance.now() - began < millis; calls++) await client.callTool({ name: "echo", arguments: { text: "zqbcdfgh" } });
  };
  await Promise.all(Array.from({ length: 64 }, caller));
  return Math.round((calls * 1000) / (performance.now() - began));
}

await rate(6000);
console.log(await rate(2000));
await client.close();
