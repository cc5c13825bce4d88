// A test double of an issue tracker's API, whose refresh tokens work once: node api.js PORT
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const issues = new Map();
const refreshTokens = new Set(["first-refresh-token"]);

function answer({ method, url }, body) {
  if (url === "/token") {
    if (!refreshTokens.delete(new URLSearchParams(body).get("refresh_token"))) return [400, { error: "invalid_grant" }];
    const tokens = { access_token: randomUUID(), refresh_token: randomUUID() };
    refreshTokens.add(tokens.refresh_token);
    return [200, tokens];
  }
  if (url === "/issues" && method === "GET") return [200, [...issues.values()].slice(-20)];
  const id = method === "POST" ? issues.size + 1 : Number(url.split("/")[2]);
  if (method !== "POST" && !issues.has(id)) return [404, { error: "no such issue" }];
  if (method !== "GET") issues.set(id, { ...JSON.parse(body), id });
  return [200, issues.get(id)];
}

createServer(async (request, response) => {
  const [status, body] = answer(request, await text(request));
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}).listen(Number(process.argv[2]), "127.0.0.1");
