import { STATUS_CODES } from "node:http";
import { SECONDARY_MESSAGE } from "./limits.ts";
import type { LoggedRequest } from "./operation.ts";
import { failure, ok, type Reply } from "./reply.ts";

export interface FaultMatch {
  route?: string | RegExp;
  path?: RegExp;
  write?: boolean;
  token?: string;
  /** Matches the text of a GraphQL query. */
  query?: RegExp;
  /** Matches GraphQL queries that may return at least this many nodes. */
  minNodes?: number;
}

export interface FaultRule extends FaultMatch {
  times?: number;
  /** Lets the request take effect before the fault. */
  afterEffect?: boolean;
  status?: number;
  headers?: Record<string, string>;
  /** Goes with `status`. A string is sent as it is, anything else as JSON. */
  body?: unknown;
  network?: "hang" | "drop" | "truncate";
  /** Answers 200 with null `data`. */
  graphqlTimeout?: boolean;
  /** Makes GraphQL fields of this name fail, which leaves partial data. */
  failField?: string;
  /** Makes the token not allowed to read a GraphQL field. */
  forbidField?: string;
}

export interface Fault {
  readonly rule: FaultRule;
  hits: number;
  remove(): void;
  /** Resolves when the request may go on. */
  pause?(request: LoggedRequest): Promise<void>;
}

export interface Hold {
  arrived: Promise<LoggedRequest>;
  release(): void;
}

function matches(match: FaultMatch, request: LoggedRequest): boolean {
  const { route, path, write, token, query, minNodes = 0 } = match;
  return (
    (typeof route === "string" ? route === request.route : (route?.test(request.route) ?? true)) &&
    (path?.test(request.path) ?? true) &&
    (query?.test(request.body?.query ?? "") ?? true) &&
    (write ?? request.write) === request.write &&
    (token ?? request.token) === request.token &&
    request.nodes >= minNodes
  );
}

/** The reply that a rule puts in place of the real one, if any. */
export function injectedReply({ status, headers, body, graphqlTimeout }: FaultRule) {
  if (graphqlTimeout) {
    const message = "Something went wrong while executing your query. This may be a timeout.";
    return ok({ data: null, errors: [{ message }] });
  }
  if (status === undefined) return undefined;
  const throttles = status === 429 || (status === 403 && headers?.["retry-after"]);
  const usual = failure(status, throttles ? SECONDARY_MESSAGE : (STATUS_CODES[status] ?? "Error"));
  const reply: Reply = { status, headers, body: body ?? usual.body };
  return typeof body === "string" ? { ...reply, bytes: Buffer.from(body) } : reply;
}

/** The injected faults. A request meets only the oldest one that matches. */
export class Faults {
  readonly #active = new Set<Fault>();

  inject(rule: FaultRule): Fault {
    const fault: Fault = { rule, hits: 0, remove: () => void this.#active.delete(fault) };
    this.#active.add(fault);
    return fault;
  }

  /** Holds the next request that matches. */
  hold(match: FaultMatch & { afterEffect?: boolean }): Hold {
    const arrived = Promise.withResolvers<LoggedRequest>();
    const released = Promise.withResolvers<void>();
    this.inject({ ...match, times: 1 }).pause = (request) => {
      arrived.resolve(request);
      return released.promise;
    };
    return { arrived: arrived.promise, release: released.resolve };
  }

  clear(): void {
    this.#active.clear();
  }

  take(request: LoggedRequest): Fault | undefined {
    const fault = this.#active.values().find(({ rule }) => matches(rule, request));
    if (fault && ++fault.hits === fault.rule.times) fault.remove();
    return fault;
  }
}
