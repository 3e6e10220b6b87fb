// The way of every request: log, faults, authentication, limits, read lag, the handler, ETags.

import type { IncomingMessage, ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { graphqlOperation } from "../graphql/operation.ts";
import type { Options } from "../options.ts";
import { restOperation } from "../rest/operation.ts";
import type { User } from "../state/account.ts";
import type { Caller } from "../state/credential.ts";
import { timestamp } from "../state/entity.ts";
import { Journal } from "../state/journal.ts";
import type { GitHubState } from "../state/state.ts";
import { Credentials } from "./credentials.ts";
import { type FaultRule, Faults, injectedReply } from "./faults.ts";
import { Limits } from "./limits.ts";
import type { Context, Incoming, LoggedRequest, Operation, Violation } from "./operation.ts";
import { conditional, failure, Refusal, type Reply, refuse, send } from "./reply.ts";

const API_VERSION = "2022-11-28";

interface Exchange {
  incoming: Incoming;
  operation: Operation;
  logged: LoggedRequest;
  /** Absent if the request is refused before it reaches a handler. */
  sender?: { caller: Caller; limits: Limits };
  refusal?: Reply;
}

function parseBody(raw: string): Pick<Incoming, "body"> & { malformed?: boolean } {
  try {
    return { body: raw.trim() === "" ? undefined : (JSON.parse(raw) ?? undefined) };
  } catch {
    return { body: undefined, malformed: true };
  }
}

export class Pipeline {
  readonly requests: LoggedRequest[] = [];
  readonly violations: Violation[] = [];
  readonly credentials = new Credentials();
  readonly faults = new Faults();
  readonly #state: GitHubState;
  readonly #options: Options;
  readonly #journal = new Journal();
  readonly #limits = new Map<User, Limits>();

  constructor(state: GitHubState, options: Options) {
    this.#state = state;
    this.#options = options;
  }

  async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const raw = await text(request).catch(() => undefined);
    if (raw === undefined) return; // The client went away.
    const exchange = this.#receive(request, raw);
    const limits = exchange.sender?.limits;
    if (limits) {
      limits.inFlight++;
      response.once("close", () => limits.inFlight--);
    }
    const fault = this.faults.take(exchange.logged);
    const rule = fault?.rule ?? {};
    if (this.#options.latencyMs > 0) await sleep(this.#options.latencyMs);

    const injected = injectedReply(rule);
    const silent = rule.network === "hang" || rule.network === "drop";
    const early = rule.afterEffect ? this.#answer(exchange, rule) : undefined;
    await fault?.pause?.(exchange.logged);
    if (rule.network === "drop") response.destroy();
    if (silent) return;
    if (injected && !early) this.#chargeTimeout(exchange, rule);
    const reply = injected ?? early ?? this.#answer(exchange, rule);
    exchange.logged.status = reply.status;
    const headers = { ...this.#commonHeaders(exchange), ...reply.headers };
    send(response, { ...reply, headers }, rule.network === "truncate");
  }

  #receive(request: IncomingMessage, raw: string): Exchange {
    const { method = "GET", headers } = request;
    const url = new URL(`http://${headers.host}${request.url}`);
    const prefix =
      /^\/api\/v3(?=\/(?!graphql$))|^\/api(?=\/graphql$)/.exec(url.pathname)?.[0] ?? "";
    const path = url.pathname.slice(prefix.length);
    const { body, malformed } = parseBody(raw);
    const base = url.origin + prefix;
    const lastIdAtArrival = this.#state.lastId;
    const incoming = {
      method,
      base,
      path,
      query: url.searchParams,
      headers,
      body,
      lastIdAtArrival,
    };
    const isGraphql = method === "POST" && path === "/graphql";
    const operation = isGraphql ? graphqlOperation(incoming) : restOperation(incoming);
    const [, scheme = "", token = ""] =
      /^(bearer|token) +(.*)$/i.exec(headers.authorization ?? "") ?? [];
    const { route, write, nodes } = operation;
    const at = this.#options.now();
    const logged: LoggedRequest = {
      ...{ method, path: path + url.search, route, token, body, at, write, nodes },
      ...{ status: 0, charged: false, cost: 0 },
    };
    this.requests.push(logged);

    const reject = (status: number, message: string) => {
      this.violations.push({ kind: "request", route, message });
      refuse(status, message);
    };
    try {
      const version = headers["x-github-api-version"] ?? API_VERSION;
      if (!headers["user-agent"])
        reject(403, "Please make sure your request has a User-Agent header");
      if (version !== API_VERSION) reject(400, `API version ${version} is not supported.`);
      if (malformed) reject(400, "Problems parsing JSON");
      if (!token) reject(401, "Requires authentication");
      const caller = this.credentials.identify(token, scheme, at);
      const fresh = () => new Limits(this.#options, caller);
      const limits = caller.isJwt ? fresh() : this.#limits.getOrInsertComputed(caller.user, fresh);
      return { incoming, operation, logged, sender: { caller, limits } };
    } catch (error) {
      return { incoming, operation, logged, refusal: this.#replyToError(error, route) };
    }
  }

  #answer(exchange: Exchange, { failField, forbidField }: FaultRule): Reply {
    const { incoming, operation, logged, sender, refusal } = exchange;
    if (!sender) return refusal as Reply;
    const { caller, limits } = sender;
    const { quirks } = this.#options;
    const throttle = (limit: LoggedRequest["throttled"], reply: Reply) => {
      logged.throttled = limit;
      return reply;
    };
    const spent = operation.cost > 0 ? limits.primaryRefusal(operation) : undefined;
    const isGet = incoming.method === "GET";
    if (spent && !(isGet && quirks.notModifiedAtZeroQuota)) return throttle("primary", spent);
    const tooFast = limits.secondaryRefusal(operation);
    if (tooFast) return throttle("secondary", tooFast);

    // A GraphQL query can read its own charge in `rateLimit`.
    if (!isGet) this.#charge(exchange, operation.cost);
    const result = this.#run(operation, {
      state: this.#state,
      options: this.#options,
      caller,
      failField,
      forbidField,
      quota: (resource) => limits.quota(resource),
      report: (kind, message) => this.violations.push({ kind, route: operation.route, message }),
    });
    const isGraphql = operation.resource === "graphql";
    if (result.status === 201 || (isGraphql && operation.mayCreate)) limits.countCreate();
    if (!isGet) return result;

    const reply = conditional(result, incoming.headers, quirks.linkOnNotModified);
    if (reply.status === 304) return reply;
    if (spent) return throttle("primary", spent);
    this.#charge(exchange, operation.cost);
    return reply;
  }

  #run(operation: Operation, context: Context): Reply {
    const now = this.#options.now();
    const run = () => operation.run(context);
    try {
      return operation.write
        ? this.#journal.write(now, now + this.#options.readLagMs, run)
        : this.#journal.read(now, run);
    } catch (error) {
      return this.#replyToError(error, operation.route);
    }
  }

  #replyToError(error: unknown, route: string): Reply {
    if (error instanceof Refusal) return error.reply;
    this.violations.push({ kind: "reply", route, message: `${(error as Error).stack}` });
    return failure(500, "The simulator failed");
  }

  #charge({ sender, operation, logged }: Exchange, cost: number): void {
    sender?.limits.charge(operation.resource, cost);
    logged.cost = cost;
    logged.charged = cost > 0;
  }

  /** GitHub charges extra for a query that times out. It does not say how much. */
  #chargeTimeout(exchange: Exchange, rule: FaultRule): void {
    const { resource, cost } = exchange.operation;
    if (resource === "graphql" && (rule.graphqlTimeout || rule.status === 502)) {
      this.#charge(exchange, 2 * cost);
    }
  }

  #commonHeaders({ sender, operation }: Exchange): Record<string, string> {
    const expiresAt = sender?.caller.app ? undefined : sender?.caller.expiresAt;
    return {
      date: new Date(this.#options.now()).toUTCString(),
      "x-github-request-id": `C0DE:${this.requests.length.toString(16).toUpperCase()}`,
      "x-github-api-version-selected": API_VERSION,
      ...(!sender?.caller.isJwt && sender?.limits.headers(operation.resource)),
      ...(sender &&
        !sender.caller.app && {
          "x-oauth-scopes": sender.caller.access.weak ? "read:org" : "admin:org, delete_repo, repo",
        }),
      ...(expiresAt !== undefined && {
        "github-authentication-token-expiration": timestamp(expiresAt)
          .replace("T", " ")
          .replace("Z", " UTC"),
      }),
    };
  }
}
