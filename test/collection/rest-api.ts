// A REST API with one collection, `/v1/workers`, that can be made as irregular as real ones.
import { createHash } from "node:crypto";
import * as http from "node:http";
import * as https from "node:https";
import { text } from "node:stream/consumers";
import type { Fields } from "../harness/objects.ts";
import { listenOnLoopback } from "../harness/program.ts";

export interface Call {
  method: string;
  path: string;
  query: URLSearchParams;
  headers: http.IncomingHttpHeaders;
  /** The body as it was sent. */
  text: string;
  /** Zero until it is answered. */
  status: number;
}

export interface Reply {
  status?: number;
  headers?: Record<string, string>;
  /** A string or a Buffer is sent as it is. */
  body?: unknown;
}

export interface RestOptions {
  tls?: https.ServerOptions;
  paging?: "Link" | "Cursor" | "Page" | "Offset";
  /** The most items on a page, whatever is asked for. The default is three. */
  pageSize?: number;
  /** Makes the ID of the nth item. */
  id?: (n: number) => unknown;
}

/** The text of a string or a number, also one that `JSON.rawJSON` holds. */
function idText(id: unknown): string {
  return typeof id === "string" ? id : JSON.stringify(id);
}

export class RestApi {
  readonly items = new Map<string, Fields>();
  readonly calls: Call[] = [];
  /** Stands in front of the API. `serve` gives the usual reply. */
  intercept: (call: Call, serve: () => Reply) => Reply | Promise<Reply> = (_, serve) => serve();
  url = "";
  readonly #options: RestOptions;
  readonly #server: http.Server;
  #made = 0;

  private constructor(options: RestOptions) {
    this.#options = options;
    const handle = this.#handle.bind(this);
    this.#server = options.tls
      ? https.createServer(options.tls, handle)
      : http.createServer(handle);
    this.#server.keepAliveTimeout = 0; // Closing an idle connection could lose the next write.
  }

  static async start(options: RestOptions = {}): Promise<RestApi> {
    const api = new RestApi(options);
    const port = await listenOnLoopback(api.#server);
    api.url = `${options.tls ? "https" : "http"}://127.0.0.1:${port}/v1`;
    return api;
  }

  stop(): void {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  add(fields: Fields): Fields {
    const item = { id: this.#options.id?.(++this.#made) ?? ++this.#made, ...fields };
    this.items.set(idText(item.id), item);
    return item;
  }

  named(name: string): Fields | undefined {
    return this.items.values().find((item) => item.name === name);
  }

  async #handle(request: http.IncomingMessage, response: http.ServerResponse): Promise<void> {
    const [path = "", query] = (request.url ?? "").split("?");
    const { method = "", headers } = request;
    const call = { method, path, query: new URLSearchParams(query), headers, text: "", status: 0 };
    this.calls.push(call);
    call.text = await text(request);
    const reply = await this.intercept(call, () => this.#serve(call));
    const body =
      typeof reply.body === "string" || Buffer.isBuffer(reply.body)
        ? reply.body
        : (JSON.stringify(reply.body) ?? "");
    const etag = `"${createHash("sha1").update(body).digest("hex")}"`;
    call.status = reply.status ?? (headers["if-none-match"] === etag ? 304 : 200);
    response.writeHead(call.status, { etag, ...reply.headers }).end(body);
  }

  #serve(call: Call): Reply {
    const [found, id] = call.path.match(/^\/v1\/workers(?:\/([^/]+))?$/) ?? [];
    if (found && !id && call.method === "GET") return this.#list(call.query);
    if (found && !id) return { status: 201, body: this.add(JSON.parse(call.text)) };
    const item = this.items.get(decodeURIComponent(id ?? ""));
    if (!item) return { status: 404, body: { message: "not found" } };
    if (call.method === "DELETE") {
      this.items.delete(idText(item.id));
      return { status: 204 };
    }
    if (call.method === "PUT") for (const key in item) if (key !== "id") delete item[key];
    return { body: call.method === "GET" ? item : Object.assign(item, JSON.parse(call.text)) };
  }

  #list(query: URLSearchParams): Reply {
    const all = [...this.items.values()];
    const { paging, pageSize = 3 } = this.#options;
    if (!paging) return { body: { data: all, total: all.length } };
    const from = {
      Link: Number(query.get("from")),
      Cursor: Number(query.get("cursor")?.replace("a+b/", "") ?? 0),
      Page: (Number(query.get("page")) - 1) * pageSize,
      Offset: Number(query.get("offset")),
    }[paging];
    const to = from + pageSize;
    const more = to < all.length;
    return {
      headers: more && paging === "Link" ? { link: `<workers?from=${to}>; rel="next"` } : {},
      body: { data: all.slice(from, to), next: more ? `a+b/${to}` : null, total: all.length },
    };
  }
}
