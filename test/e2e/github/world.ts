import assert from "node:assert/strict";
import { it, type TestContext } from "node:test";
import {
  GitHubSimulator,
  type LoggedRequest,
  type Organization,
  type StartOptions,
} from "../../github-simulator/index.ts";
import { snapshot } from "../../github-simulator/snapshot.ts";
import type { Fields, KubeObject } from "../../harness/objects.ts";
import type { Stage } from "../../harness/stage.ts";
import { type ExternalRequest, Tenant } from "../../harness/tenant.ts";

export interface WorldOptions {
  simulator?: StartOptions;
  /** Laid over the ClusterProviderConfig's spec. */
  config?: Fields;
  /** Laid over the credentials. */
  credentials?: Fields;
}

/** For a test in which nothing may depend on a poll. */
export const NO_POLLS: WorldOptions = { config: { pollInterval: "1h" } };

/** Polling every second would use up GitHub's real quota, and so be stretched. */
export const AMPLE_QUOTA = { rest: 1e8, graphql: 1e8, windowMs: 3_600_000 };

/** The text of a Secret that reaches the simulator. */
export function credentialsFor(github: GitHubSimulator, overrides: Fields = {}): string {
  return JSON.stringify({
    owner: github.org.login,
    token: github.token,
    base_url: `${github.url}/`,
    write_delay_ms: 0,
    ...overrides,
  });
}

/** A tenant with a GitHub of its own. */
export class World extends Tenant {
  readonly github: GitHubSimulator;
  readonly org: Organization;

  private constructor(stage: Stage, github: GitHubSimulator) {
    super(stage, "github");
    this.github = github;
    this.org = github.org;
  }

  static async start(stage: Stage, options: WorldOptions = {}): Promise<World> {
    const github = await GitHubSimulator.start({ primaryLimit: AMPLE_QUOTA, ...options.simulator });
    const world = new World(stage, github);
    await world.open(credentialsFor(github, options.credentials), options.config);
    return world;
  }

  /** Runs `body`, checks that all traffic fitted GitHub's API description, and closes. */
  override async run(body: () => Promise<void>): Promise<void> {
    try {
      await super.run(body);
      assert.deepEqual(this.github.violations, []);
    } finally {
      await this.close();
      await this.github.stop();
    }
  }

  /** A second ClusterProviderConfig for the same GitHub, with `overrides` in its credentials. */
  async addConfig(overrides: Fields): Promise<KubeObject> {
    const name = `${this.name}-second`;
    const metadata = { name, namespace: this.name };
    const stringData = { credentials: credentialsFor(this.github, overrides) };
    await this.kube.create({ ...this.secret, metadata, stringData });
    const credentials = { source: "Secret", secretRef: { ...metadata, key: "credentials" } };
    return this.kube.create({ ...this.config, metadata: { name }, spec: { credentials } });
  }

  override repoint(away: boolean): Promise<void> {
    if (!this.github.state.accounts.get("other")) this.github.state.addOrganization("other");
    return this.setCredentials(credentialsFor(this.github, away ? { owner: "other" } : {}));
  }

  /** Runs `body` with a second world on the same stage. */
  async beside(body: (other: World) => Promise<void>): Promise<void> {
    const other = await World.start(this.stage);
    await other.run(() => body(other));
  }

  override externalRequests(): ExternalRequest[] {
    return this.github.requests.map(({ method, path, status, body, write }) => ({
      summary: `${method} ${path} ${status} ${body ? JSON.stringify(body) : ""}`,
      write,
    }));
  }

  override snapshot(): unknown {
    return snapshot(this.org);
  }

  override mark(): void {
    super.mark();
    this.github.requests.length = 0;
  }

  /** The writes that GitHub has had since `mark`. */
  writes(): LoggedRequest[] {
    return this.github.requests.filter((request) => request.write);
  }

  /** The HTTP methods of `writes`. */
  methods(): string[] {
    return this.writes().map((request) => request.method);
  }
}

type Body = (world: World, context: TestContext) => Promise<void>;

/** Returns a function that declares a test with a world of its own. */
export function worldTests(stage: Stage, topic: string) {
  return (title: string, ...rest: [Body] | [WorldOptions, Body]): void => {
    const [options, body] = rest.length === 1 ? [{}, rest[0]] : rest;
    it(`${topic}: ${title}`, async (context) => {
      const world = await World.start(stage, options);
      await world.run(() => body(world, context));
    });
  };
}
