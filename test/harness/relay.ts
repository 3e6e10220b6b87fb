import { connect, createServer, type Socket } from "node:net";
import { listenOnLoopback } from "./program.ts";

/** A TCP relay to a loopback server, which can fall silent without closing anything. */
export class Relay {
  origin = "";
  /** While true, a new connection is accepted and never answered. */
  dead = false;
  /** Silenced connections that have sent something since, and those that have given up. */
  readonly unanswered = { asked: 0, abandoned: 0 };
  readonly #clients = new Set<Socket>();
  readonly #upstreams = new Map<Socket, Socket>();
  readonly #server = createServer({ noDelay: true });

  static async start(target: string): Promise<Relay> {
    const relay = new Relay();
    relay.#server.on("connection", (client) => relay.#accept(client, Number(new URL(target).port)));
    relay.origin = `http://127.0.0.1:${await listenOnLoopback(relay.#server)}`;
    return relay;
  }

  /** Leaves every present connection half open: the server's end is gone, and nobody says so. */
  silence(): void {
    for (const [client, upstream] of this.#upstreams) {
      upstream.unpipe(client);
      client.unpipe(upstream);
      upstream.destroy();
      this.#ignore(client);
    }
    this.#upstreams.clear();
  }

  stop(): void {
    this.#server.close();
    for (const client of this.#clients) client.destroy();
  }

  #accept(client: Socket, port: number): void {
    this.#clients.add(client);
    client.on("error", () => {});
    client.on("close", () => {
      this.#upstreams.get(client)?.destroy();
      this.#upstreams.delete(client);
      this.#clients.delete(client);
    });
    if (this.dead) {
      this.#ignore(client);
      return;
    }
    const upstream = connect({ port, host: "127.0.0.1", noDelay: true });
    this.#upstreams.set(client, upstream);
    upstream.on("error", () => client.destroy());
    client.pipe(upstream).pipe(client);
  }

  #ignore(client: Socket): void {
    // One that is silenced in the middle of a request sends nothing more before it gives up.
    client.resume().once("data", () => this.unanswered.asked++);
    client.on("close", () => this.unanswered.abandoned++);
  }
}
