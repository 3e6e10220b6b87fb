// One AWS account: moto, behind a thin layer that adds what moto lacks.
import { randomInt, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, request } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { listenOnLoopback } from "../harness/program.ts";
import { type Buckets, Gaps } from "./gaps.ts";
import type { Moto } from "./moto.ts";
import { rewriteAsIam } from "./rewrite.ts";
import { mapDocuments, members } from "./xml.ts";

export type Params = Record<string, string>;

export interface Reply {
  status: number;
  body: string;
}

export interface LoggedRequest {
  action: string;
  params: Params;
  write: boolean;
  /** The access key that signed it, if any. */
  key?: string;
  at: number;
}

const VERSION = "2010-05-08";

const isRead = (action: string): boolean => /^(Get|List)/.test(action);
const isLogin = (action: string): boolean => /^(AssumeRole|GetCallerIdentity)/.test(action);

/** An error as AWS sends it, with a new request ID each time. */
export function refusal(status: number, code: string, message = code): Reply {
  const error = `<Error><Code>${code}</Code><Message>${message}</Message></Error>`;
  return {
    status,
    body: `<ErrorResponse>${error}<RequestId>${randomUUID()}</RequestId></ErrorResponse>`,
  };
}

/** A denial in AWS's words. `needed` may be another action than the one that was called. */
export function denial(needed: string, resource: string): Reply {
  const who = `arn:aws:sts::111111111111:assumed-role/provider/${randomUUID()}`;
  const why = `because no identity-based policy allows the ${needed} action`;
  return refusal(
    403,
    "AccessDenied",
    `User: ${who} is not authorized to perform: ${needed} on resource: ${resource} ${why}`,
  );
}

/** The element that holds the members of a listing that this layer pages. */
function pagedList({ Action, "Filter.member.1": filter }: Params): string | undefined {
  if (Action === "ListRoles") return "Roles";
  if (Action !== "GetAccountAuthorizationDetails") return undefined;
  return /^(Role|User|Group)$/.test(filter) ? `${filter}DetailList` : "Policies";
}

export class Account {
  readonly id = `${randomInt(1e11, 1e12)}`;
  url = "";
  /** What has come to `url`. */
  readonly requests: LoggedRequest[] = [];
  /** Every IAM action that has ever come to `url`. */
  readonly actions = new Set<string>();
  /** The most items on a page, whatever was asked for. */
  pageSize = 100;
  /** How long each request waits before it is handled. */
  latencyMs = 0;
  /** For how long after a write a read that was made before it gets its old answer. */
  lagMs = 0;
  /** Sends requests on untouched and uncached, so that moto can check their signatures. */
  verbatim = false;
  /** Answers in moto's place if it returns a reply: throttling, denials and other faults. */
  intercept: (request: LoggedRequest) => Reply | undefined = () => undefined;
  /** Throttles whatever finds its bucket empty. */
  buckets: Buckets | undefined;
  /** Runs after each write that comes to `url`, before it is answered. */
  afterWrite: () => Promise<void> = async () => {};
  /** Changes moto's answer. */
  edit: (action: string, body: string) => string = (_, body) => body;

  readonly #moto: Moto;
  readonly #gaps = new Gaps();
  #last: Promise<unknown> = Promise.resolve();
  // moto is slow, and only a write changes its answers.
  readonly #cache = new Map<string, Promise<Reply>>();
  // Closing an idle connection could lose the next write.
  readonly #server = createServer({ keepAliveTimeout: 0 }, (incoming, outgoing) => {
    text(incoming)
      .then((body) => this.#answer(incoming.headers, body))
      .then(({ status, body }) => outgoing.writeHead(status).end(body))
      .catch(() => outgoing.destroy());
  });

  private constructor(moto: Moto) {
    this.#moto = moto;
  }

  static async start(moto: Moto): Promise<Account> {
    const account = new Account(moto);
    account.url = `http://127.0.0.1:${await listenOnLoopback(account.#server)}`;
    return account;
  }

  stop(): void {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  /** Calls IAM behind the provider's back, and returns the XML, or undefined for NoSuchEntity. */
  async call(action: string, params: Params = {}): Promise<string | undefined> {
    const reply = await this.#iam({ Action: action, Version: VERSION, ...params });
    if (reply.status === 404 && isRead(action)) return undefined;
    if (reply.status !== 200) throw new Error(`${action}: ${reply.body}`);
    return reply.body;
  }

  /** Has moto list the roles now, so that a benchmark does not time that. A write undoes it. */
  async prepareListings(): Promise<void> {
    await this.#whole({ Action: "ListRoles" });
    await this.#whole({ Action: "GetAccountAuthorizationDetails", "Filter.member.1": "Role" });
  }

  async #answer(headers: IncomingHttpHeaders, body: string): Promise<Reply> {
    const params = Object.fromEntries(new URLSearchParams(body));
    const { Action: action = "", Marker: marker = "0" } = params;
    const key = headers.authorization?.match(/Credential=(\w+)/)?.[1];
    const write = !isRead(action) && !isLogin(action);
    const logged = { action, params, write, key, at: performance.now() };
    this.requests.push(logged);
    if (!isLogin(action)) this.actions.add(action);
    if (this.latencyMs > 0) await sleep(this.latencyMs);
    const intercepted = this.intercept(logged);
    if (intercepted) return intercepted;
    if (this.buckets?.take(action, logged.at) === false)
      return refusal(400, "Throttling", "Rate exceeded");
    if (this.verbatim) return this.#send(headers, body);

    const list = pagedList(params);
    let reply: Reply;
    if (isLogin(action)) reply = await this.#send(headers, body);
    else if (list) reply = await this.#page(params, list, Number(marker));
    else reply = await this.#iam(params);
    if (write) await this.afterWrite();
    return { ...reply, body: this.edit(action, mapDocuments(reply.body, rewriteAsIam)) };
  }

  #whole({ Marker: _, ...params }: Params): Promise<Reply> {
    return this.#iam({ ...params, Version: VERSION, MaxItems: "100000" });
  }

  async #page(params: Params, list: string, from: number): Promise<Reply> {
    const all = members((await this.#whole(params)).body, list);
    const to = from + Math.min(this.pageSize, Number(params.MaxItems ?? 100));
    const more = `<IsTruncated>${to < all.length}</IsTruncated><Marker>${to}</Marker>`;
    const page = `<${list}>${all.slice(from, to).join("")}</${list}>${more}`;
    const [response, result] = [`${params.Action}Response`, `${params.Action}Result`];
    return { status: 200, body: `<${response}><${result}>${page}</${result}></${response}>` };
  }

  #iam(params: Params): Promise<Reply> {
    return this.#gaps.handle(params, (each) => this.#cached(each));
  }

  async #cached(params: Params): Promise<Reply> {
    const body = new URLSearchParams(Object.entries(params).sort()).toString();
    const send = (): Promise<Reply> =>
      this.#send(
        {
          "content-type": "application/x-www-form-urlencoded",
          authorization: "AWS4-HMAC-SHA256 Credential=TEST/20270101/us-east-1/iam/aws4_request",
        },
        body,
      );
    if (isRead(params.Action ?? "")) {
      const reply = this.#cache.get(body) ?? send();
      this.#cache.set(body, reply);
      return reply;
    }
    const reply = await send();
    if (this.lagMs === 0) this.#cache.clear();
    else setTimeout(() => this.#cache.clear(), this.lagMs).unref();
    return reply;
  }

  /** One at a time, since moto does not lock an account's state. */
  #send(headers: IncomingHttpHeaders, body: string): Promise<Reply> {
    const reply = this.#last.then(() => this.#post(headers, body));
    this.#last = reply.catch(() => {});
    return reply;
  }

  async #post(headers: IncomingHttpHeaders, body: string): Promise<Reply> {
    const outgoing = request(this.#moto.url, {
      method: "POST",
      headers: { ...headers, "x-moto-account-id": this.id },
      agent: false,
    });
    const [incoming] = await once(outgoing.end(body), "response");
    return { status: incoming.statusCode, body: await text(incoming) };
  }
}
