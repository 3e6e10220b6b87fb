// What the real servers of the tests have in common.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, request } from "node:http";
import type { Fields } from "../harness/objects.ts";
import { listenOnLoopback, type Program } from "../harness/program.ts";
import type { ExternalRequest } from "../harness/tenant.ts";

export class Server {
  url = "";
  /** What a ProviderConfig's Secret holds. */
  token = "";
  login: Record<string, string> = {};
  readonly programs: Program[] = [];
  /** Those that came through `front`. */
  readonly requests: ExternalRequest[] = [];
  readonly #front = createServer({ keepAliveTimeout: 0 }, async (incoming, outgoing) => {
    const { method, url = "", headers } = incoming;
    this.requests.push({ summary: `${method} ${url}`, write: method !== "GET" });
    const sent = request(new URL(this.url).origin + url, { method, headers, agent: false });
    const [reply] = await once(incoming.pipe(sent), "response").catch(() => []);
    if (reply) reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers));
    else outgoing.destroy();
  });

  /** The base URL on another port, as an address inside a cluster differs from the public one. */
  async front(): Promise<string> {
    return this.url.replace(/:\d+/, `:${await listenOnLoopback(this.#front)}`);
  }

  async call(method: string, path: string, body?: Fields): Promise<Fields> {
    const headers = { "content-type": "application/json", ...this.login };
    const reply = await fetch(this.url + path, { method, headers, body: JSON.stringify(body) });
    const text = await reply.text();
    assert.ok(reply.ok, `${method} ${path}: ${reply.status} ${text}`);
    return JSON.parse(text || "{}");
  }

  async stop(): Promise<void> {
    this.#front.close().closeAllConnections();
    for (const program of this.programs.toReversed()) await program.stop("SIGKILL");
  }
}
