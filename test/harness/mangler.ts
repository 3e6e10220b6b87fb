import { once } from "node:events";
import { createServer, request } from "node:http";
import { text } from "node:stream/consumers";
import { listenOnLoopback } from "./program.ts";

const WRONG = [null, true, -1, 1e300, "", "text", [], [null], [[]], {}, { id: [] }];

/** A proxy to a loopback server that gives replies wrong types and missing fields, by a seed. */
export class Mangler {
  origin = "";
  /** The share of replies that are spoilt. */
  rate = 0;
  mangled = 0;
  #state: number;
  readonly #server = createServer({ keepAliveTimeout: 600_000 });

  private constructor(seed: number) {
    this.#state = seed;
  }

  static async start(target: string, seed: number): Promise<Mangler> {
    const mangler = new Mangler(seed);
    mangler.#server.on("request", async (incoming, outgoing) => {
      try {
        // Without these, most replies would be a 304 with nothing to spoil.
        const { "if-none-match": _, "accept-encoding": __, ...headers } = incoming.headers;
        const sent = request(`${target}${incoming.url}`, { method: incoming.method, headers });
        const [reply] = await once(sent.end(await text(incoming)), "response");
        const { "content-length": ___, ...replyHeaders } = reply.headers;
        outgoing.writeHead(reply.statusCode, replyHeaders).end(mangler.#spoil(await text(reply)));
      } catch {
        outgoing.destroy();
      }
    });
    mangler.origin = `http://127.0.0.1:${await listenOnLoopback(mangler.#server)}`;
    return mangler;
  }

  stop(): void {
    this.#server.close().closeAllConnections();
  }

  #below(count: number): number {
    this.#state = (this.#state * 48_271) % 2_147_483_647;
    return this.#state % count;
  }

  #spoil(body: string): string {
    if (!body || this.#below(1000) >= this.rate * 1000) return body;
    this.mangled++;
    const oneIn = 2 ** (2 + this.#below(5));
    if (body.startsWith("<")) {
      return body.replace(/<(\w+)>([^<]*)<\/\1>/g, (whole, name, inner) => {
        if (this.#below(oneIn) > 0) return whole;
        const inside = [
          "",
          "text",
          `<member>${inner}</member>`,
          `<${name}>${inner}</${name}>`,
          "%7B%22Statement%22:1%7D",
        ];
        return this.#below(4) === 0
          ? ""
          : `<${name}>${inside[this.#below(inside.length)]}</${name}>`;
      });
    }
    const spoilt = JSON.parse(body, (_, value) =>
      this.#below(oneIn) > 0 ? value : WRONG[this.#below(WRONG.length + 2)],
    );
    return JSON.stringify(spoilt) ?? "";
  }
}
