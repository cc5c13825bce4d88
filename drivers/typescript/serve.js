// The driver protocol, for any JavaScript client. See docs/reference/drivers.md.
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";

/**
 * @typedef {object} Operation
 * @property {number} ref
 * @property {string} op
 * @property {string[]} [command]
 * @property {string} url
 * @property {string} [transport]
 * @property {boolean} [oauth]
 * @property {string} revision
 * @property {string} tool
 * @property {Record<string, unknown>} arguments
 * @property {number} timeoutMs
 */

/** @param {object} line */
const print = (line) => void process.stdout.write(`${JSON.stringify(line)}\n`);

/** @param {Record<string, (operation: Operation, onprogress: (progress: object) => void) => Promise<unknown>>} handlers */
export function serve(handlers) {
  const lines = createInterface({ input: process.stdin });
  lines.on("close", () => process.exit(0));
  lines.on("line", async (line) => {
    /** @type {Operation} */
    const operation = JSON.parse(line);
    const { ref, op } = operation;
    if (!Object.hasOwn(handlers, op)) return print({ ref, unsupported: true });
    try {
      print({ ref, result: (await handlers[op](operation, (progress) => print({ ref, progress }))) ?? {} });
    } catch (error) {
      print({ ref, error: String(error) });
    }
  });
}

/** @param {{params: {messages: unknown[], metadata?: object}}} request */
export async function sample({ params }) {
  await setTimeout(params.metadata && "delayMs" in params.metadata ? Number(params.metadata.delayMs) : 0);
  return /** @type {const} */ ({ role: "assistant", model: "none", content: { type: "text", text: JSON.stringify(params.messages) } });
}
