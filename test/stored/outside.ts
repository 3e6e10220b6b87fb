// The three APIs behind relays that note each write, so that the same state can be built again.
import { createServer, type Server } from "node:http";
import { text } from "node:stream/consumers";
import { Account } from "../aws/account.ts";
import { Moto } from "../aws/moto.ts";
import { RestApi } from "../collection/rest-api.ts";
import { AMPLE_QUOTA, credentialsFor } from "../e2e/github/world.ts";
import { CREDENTIALS } from "../e2e/iam/world.ts";
import { GitHubSimulator } from "../github-simulator/index.ts";
import type { KubeObject } from "../harness/objects.ts";
import { listenOnLoopback } from "../harness/program.ts";

export const GROUPS = ["github", "iam", "collection"] as const;
export type Group = (typeof GROUPS)[number];

/** The states in which objects are recorded. Each has a namespace, a config and a user. */
export const STATES = ["settled", "renamed", "held", "mid-create"] as const;

export interface Write {
  group: Group;
  method: string;
  path: string;
  body: string;
  at: number;
  /** The random IDs in AWS's reply. */
  minted?: string[];
}

export interface Recording {
  /** What differs from one run to the next: addresses and the AWS account. */
  variables: string[];
  writes: Write[];
  objects: KubeObject[];
}

function changesState({ method, path, body }: Write): boolean {
  // The simulator makes a key, and spends an ID on it, when it is first asked for.
  if (method === "GET") return path.endsWith("/public-key");
  return !/^\{"query":"(?!mutation)|Action=(Get|List)/.test(body);
}

export class Outside {
  readonly writes: Write[] = [];
  readonly origins = {} as Record<Group, string>;
  /** Runs after a write has had its effect, and before the provider hears of it. */
  afterWrite: (write: Write) => unknown = () => {};
  github!: GitHubSimulator;
  aws!: Account;
  rest!: RestApi;
  #moto!: Moto;
  #replayingAt: number | undefined;
  readonly #relays: Server[] = [];

  static async start(): Promise<Outside> {
    const outside = new Outside();
    const now = () => outside.#replayingAt ?? Date.now();
    outside.github = await GitHubSimulator.start({ primaryLimit: AMPLE_QUOTA, now });
    for (const state of STATES) outside.github.org.addMember(`user-${state}`);
    outside.#moto = await Moto.start();
    outside.aws = await Account.start(outside.#moto);
    outside.rest = await RestApi.start();
    for (const group of GROUPS) outside.origins[group] = await outside.#relay(group);
    return outside;
  }

  get variables(): string[] {
    return [...GROUPS.map((group) => new URL(this.origins[group]).host), this.aws.id];
  }

  /** The Secret that every config names. */
  get credentials(): KubeObject {
    const github = credentialsFor(this.github, { base_url: this.origins.github });
    return {
      apiVersion: "v1",
      kind: "Secret",
      metadata: { name: "credentials", namespace: "default" },
      stringData: { github, iam: CREDENTIALS, collection: "rest-token" },
    };
  }

  /** Repeats a recording's writes, and returns its objects as they would be for these servers. */
  async replay(recording: Recording): Promise<KubeObject[]> {
    const present = new Map(recording.variables.map((old, index) => [old, this.variables[index]]));
    const update = (recorded: string) =>
      recorded.replace(
        RegExp([...present.keys()].join("|"), "g"),
        (old) => present.get(old) ?? old,
      );
    for (const write of recording.writes) {
      this.#replayingAt = write.at;
      const again = { ...write, body: update(write.body) };
      const { status, body } = await this.#send(again);
      if (status >= 400) throw new Error(`Cannot replay ${write.method} ${write.path}: ${body}`);
      for (const [index, old] of (write.minted ?? []).entries()) {
        present.set(old, again.minted?.[index] ?? old);
      }
    }
    this.#replayingAt = undefined;
    return JSON.parse(update(JSON.stringify(recording.objects)));
  }

  async stop(): Promise<void> {
    for (const relay of this.#relays) relay.close().closeAllConnections();
    this.aws.stop();
    this.rest.stop();
    await Promise.all([this.github.stop(), this.#moto.stop("SIGKILL")]);
  }

  async #relay(group: Group): Promise<string> {
    const relay = createServer({ keepAliveTimeout: 0 }, async (request, response) => {
      const { method = "", url: path = "" } = request;
      const write = { group, method, path, body: await text(request), at: Date.now() };
      const { status, body } = await this.#send(write, request.headers.accept);
      if (changesState(write) && status < 400) {
        this.writes.push(write);
        if (method !== "GET") await this.afterWrite(write);
      }
      response.writeHead(status).end(body);
    });
    this.#relays.push(relay);
    return `http://127.0.0.1:${await listenOnLoopback(relay)}`;
  }

  async #send(write: Write, accept = "*/*"): Promise<{ status: number; body: string }> {
    const { group, method, path } = write;
    const { origin } = new URL(
      { github: this.github, iam: this.aws, collection: this.rest }[group].url,
    );
    const headers: Record<string, string> =
      group === "iam"
        ? {
            authorization: "AWS4-HMAC-SHA256 Credential=TEST/20270101/us-east-1/sts/aws4_request",
            "content-type": "application/x-www-form-urlencoded",
          }
        : {
            authorization: `Bearer ${this.github.token}`,
            accept,
            "content-type": "application/json",
          };
    const reply = await fetch(origin + path, { method, headers, body: write.body || undefined });
    const body = await reply.text();
    if (group === "iam") write.minted = body.match(/(?<=<(?:Role|Policy)Id>)\w+/g) ?? undefined;
    return { status: reply.status, body };
  }
}
