// Lets many objects each meet a crash at a different write, with one kill of the provider.
//
// From its chosen write on, nothing that the provider sends for an object arrives, so both APIs
// stay as a crash at that write would leave them. The kill then takes the provider's memory.
// Such requests are refused and not held, since a held one would block the writes of the others.

import { once } from "node:events";
import * as http from "node:http";
import * as https from "node:https";
import { pipeline } from "node:stream";
import { buffer } from "node:stream/consumers";
import { listenOnLoopback } from "../../harness/program.ts";

/** The names of the objects that a gate knows. */
const OBJECT_NAME = /\bobject-\d+\b/;

export interface CrashPoint {
  /** One of `History.writes`. */
  write: string;
  /** Whether that write takes effect. Its reply never arrives. */
  when: "before" | "after";
}

/** What has been sent for one object. */
export class History {
  /** Each write that took effect, numbered among its like: "PATCH status #2". */
  readonly writes: string[] = [];
  readonly point: CrashPoint | undefined;
  crashed = false;
  /** Writes that have been sent on and not yet answered. */
  inFlight = 0;

  constructor(point?: CrashPoint) {
    this.point = point;
  }

  number(write: string): string {
    return `${write} #${this.writes.filter((each) => each.startsWith(`${write} #`)).length + 1}`;
  }
}

export interface Upstream {
  origin: string;
  /** Given if it speaks HTTPS. */
  ca?: Buffer;
  /** Names the write that a request is, or gives undefined for a read. */
  classify(method: string, path: string, body: string): string | undefined;
  /** The name of what a path addresses by its ID. */
  nameAt?(path: string): string | undefined;
}

export class Gates {
  /** By object name. An object with none passes freely. */
  readonly histories = new Map<string, History>();
  readonly #servers: http.Server[] = [];

  /** Stands in front of a server, and returns the origin to use in its place. */
  async guard({ origin, ca, classify, nameAt }: Upstream): Promise<string> {
    const { request, Agent } = ca ? https : http;
    const agent = new Agent({ keepAlive: true, timeout: 2000, ca });
    const server = http.createServer({ keepAliveTimeout: 600_000 }, async (incoming, outgoing) => {
      const { method = "", url = "", headers } = incoming;
      try {
        const body = await buffer(incoming);
        const text = nameAt?.(url) ?? `${url} ${body}`;
        const reply = await this.#pass(text, classify(method, url, `${body}`), () => {
          const options = { method, headers: { ...headers, host: new URL(origin).host }, agent };
          return once(request(`${origin}${url}`, options).end(body), "response");
        });
        if (!reply) return void outgoing.writeHead(400).end();
        outgoing.writeHead(reply.statusCode ?? 0, reply.headers).flushHeaders();
        pipeline(reply, outgoing, () => {});
      } catch {
        outgoing.destroy();
      }
    });
    this.#servers.push(server);
    return `http://127.0.0.1:${await listenOnLoopback(server)}`;
  }

  stop(): void {
    for (const server of this.#servers) server.close().closeAllConnections();
  }

  async #pass(
    text: string,
    write: string | undefined,
    send: () => Promise<http.IncomingMessage[]>,
  ): Promise<http.IncomingMessage | undefined> {
    const history = this.histories.get(text.match(OBJECT_NAME)?.[0] ?? "");
    if (!history || !write) return (await send())[0];
    const numbered = history.number(write);
    const when = history.point?.write === numbered ? history.point.when : undefined;
    if (when === "before") history.crashed = true;
    if (history.crashed) return undefined;

    history.inFlight++;
    const [reply] = await send().finally(() => history.inFlight--);
    if ((reply.statusCode ?? 0) >= 300) return reply;
    history.writes.push(numbered);
    if (when !== "after") return reply;
    history.crashed = true;
    reply.resume();
    return undefined;
  }
}
