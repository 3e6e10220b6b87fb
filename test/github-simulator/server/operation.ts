// What the pipeline needs from the REST and the GraphQL API alike.

import type { IncomingHttpHeaders } from "node:http";
import type { Options } from "../options.ts";
import type { Caller } from "../state/credential.ts";
import type { Json } from "../state/entity.ts";
import type { GitHubState } from "../state/state.ts";
import type { Quota } from "./limits.ts";
import type { Reply } from "./reply.ts";

export interface Incoming {
  method: string;
  /** The API's root as the client addressed it. */
  base: string;
  /** Below `base`, still percent-encoded. */
  path: string;
  query: URLSearchParams;
  headers: IncomingHttpHeaders;
  lastIdAtArrival: number;
  /** Undefined if there is none. */
  body: Json | undefined;
}

export interface Violation {
  /** "unsimulated" is a route or a field that GitHub may have but the simulator lacks. */
  kind: "request" | "unknown-field" | "reply" | "unsimulated";
  route: string;
  message: string;
}

export interface Context {
  state: GitHubState;
  options: Options;
  caller: Caller;
  quota(resource: Operation["resource"]): Quota;
  report(kind: Violation["kind"], message: string): void;
  /** A GraphQL field that an injected fault makes fail. */
  failField?: string;
  forbidField?: string;
}

export interface Operation {
  route: string;
  resource: "core" | "graphql";
  write: boolean;
  /** Whether the limits on creating content can refuse it. */
  mayCreate: boolean;
  /** In primary quota. */
  cost: number;
  /** How many nodes a GraphQL query may return. */
  nodes: number;
  run(context: Context): Reply;
}

export interface LoggedRequest {
  method: string;
  path: string;
  route: string;
  status: number;
  token: string;
  body: Json | undefined;
  at: number;
  charged: boolean;
  /** The primary quota that it spent: 1 for REST, the price in points for GraphQL. */
  cost: number;
  nodes: number;
  write: boolean;
  throttled?: "primary" | "secondary";
}
