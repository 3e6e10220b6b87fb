import assert from "node:assert/strict";
import { it, type TestContext } from "node:test";
import { Account, type Params } from "../../aws/account.ts";
import type { Moto } from "../../aws/moto.ts";
import { members, parseDocument, texts } from "../../aws/xml.ts";
import type { Fields } from "../../harness/objects.ts";
import type { Stage } from "../../harness/stage.ts";
import { type ExternalRequest, Tenant } from "../../harness/tenant.ts";
import { leastPolicy } from "./least-policy.ts";

export const CREDENTIALS =
  "[default]\naws_access_key_id = AKIATEST\naws_secret_access_key = test\n";

export function document(...statements: Fields[]): string {
  return JSON.stringify({ Version: "2012-10-17", Statement: statements }, null, 2);
}

/** A policy that allows one action. */
export function allow(action: string, resource = "arn:aws:s3:::data/*"): string {
  return document({ Effect: "Allow", Action: [action], Resource: [resource] });
}

/** A trust policy for one service. */
export function trust(service = "ec2"): string {
  const Principal = { Service: [`${service}.amazonaws.com`] };
  return document({ Effect: "Allow", Principal, Action: ["sts:AssumeRole"] });
}

export function tagParams(tags: Record<string, string>): Params {
  return Object.fromEntries(
    Object.entries(tags).flatMap(([key, value], index) => [
      [`Tags.member.${index + 1}.Key`, key],
      [`Tags.member.${index + 1}.Value`, value],
    ]),
  );
}

/** The ownership tags of an object. */
export function owner(namespace: string, name: string, cluster = "test"): Record<string, string> {
  return {
    "frugal.crossplane.io/cluster": cluster,
    "frugal.crossplane.io/namespace": namespace,
    "frugal.crossplane.io/name": name,
  };
}

function tagsIn(xml: string): Record<string, string> {
  const tags = members(xml, "Tags");
  return Object.fromEntries(tags.map((tag) => [texts(tag, "Key")[0], texts(tag, "Value")[0]]));
}

function documentIn(xml: string, name: string): Fields {
  return parseDocument(texts(xml, name)[0] ?? "") as Fields;
}

/** A tenant with an AWS account of its own. */
export class World extends Tenant {
  readonly aws: Account;

  readonly #moto: Moto;
  #other: Account | undefined;

  private constructor(stage: Stage, moto: Moto, aws: Account) {
    super(stage, "iam");
    this.#moto = moto;
    this.aws = aws;
  }

  /** `config` is laid over the ClusterProviderConfig's spec. */
  static async start(stage: Stage, moto: Moto, config: Fields = {}): Promise<World> {
    const world = new World(stage, moto, await Account.start(moto));
    await world.open(CREDENTIALS, { endpoint: world.aws.url, clusterName: "test", ...config });
    return world;
  }

  /** It must get no write. */
  async otherAccount(): Promise<Account> {
    this.#other ??= await Account.start(this.#moto);
    return this.#other;
  }

  override async repoint(away: boolean): Promise<void> {
    await this.reconfigure({ endpoint: (away ? await this.otherAccount() : this.aws).url });
  }

  /** Runs `body`, checks that the documented policy allows all that was sent, and closes. */
  override async run(body: () => Promise<void>): Promise<void> {
    try {
      await super.run(body);
      assert.deepEqual(this.#other?.requests.filter(({ write }) => write) ?? [], []);
      const policy = leastPolicy();
      for (const action of this.aws.actions) assert.ok(policy.includes(`"iam:${action}"`), action);
    } finally {
      await this.close();
      this.aws.stop();
      this.#other?.stop();
    }
  }

  override externalRequests(): ExternalRequest[] {
    return this.aws.requests.map(({ action, params, write }) => ({
      summary: [action, params.RoleName, params.PolicyArn, params["Filter.member.1"], params.Marker]
        .filter(Boolean)
        .join(" "),
      write,
    }));
  }

  override mark(): void {
    super.mark();
    this.aws.requests.length = 0;
  }

  /** How often the provider has called this since `mark`. */
  count(action: string): number {
    return this.aws.requests.filter((request) => request.action === action).length;
  }

  policyArn(name: string): string {
    return `arn:aws:iam::${this.aws.id}:policy/${name}`;
  }

  async seedRole(name: string, tags: Record<string, string> = {}): Promise<string> {
    const params = { RoleName: name, AssumeRolePolicyDocument: trust(), ...tagParams(tags) };
    await this.aws.call("CreateRole", params);
    return name;
  }

  /** Observes three roles, which is enough for the provider to list them. */
  async crowd(): Promise<void> {
    await Promise.all(
      ["one", "two", "three"].map(async (name) =>
        this.provision(
          "Role",
          name,
          {},
          { externalName: await this.seedRole(name), policies: ["Observe"] },
        ),
      ),
    );
  }

  /** Returns the ARN. */
  async seedPolicy(name: string, tags: Record<string, string> = {}): Promise<string> {
    const params = { PolicyName: name, PolicyDocument: allow("s3:GetObject"), ...tagParams(tags) };
    await this.aws.call("CreatePolicy", params);
    return this.policyArn(name);
  }

  async putInline(RoleName: string, PolicyName: string, action = "s3:GetObject"): Promise<void> {
    await this.aws.call("PutRolePolicy", { RoleName, PolicyName, PolicyDocument: allow(action) });
  }

  async role(RoleName: string): Promise<Fields | undefined> {
    const xml = await this.aws.call("GetRole", { RoleName });
    if (xml === undefined) return undefined;
    return {
      id: texts(xml, "RoleId")[0],
      trust: documentIn(xml, "AssumeRolePolicyDocument").Statement,
      description: texts(xml, "Description")[0],
      duration: Number(texts(xml, "MaxSessionDuration")[0]),
      boundary: texts(xml, "PermissionsBoundaryArn")[0],
      tags: tagsIn(xml),
    };
  }

  async policy(name: string): Promise<Fields | undefined> {
    const PolicyArn = this.policyArn(name);
    const xml = await this.aws.call("GetPolicy", { PolicyArn });
    if (xml === undefined) return undefined;
    const VersionId = texts(xml, "DefaultVersionId")[0] ?? "";
    const version = (await this.aws.call("GetPolicyVersion", { PolicyArn, VersionId })) ?? "";
    return { action: documentIn(version, "Document").Statement[0].Action[0], tags: tagsIn(xml) };
  }

  /** The action that an inline policy allows. */
  async inline(RoleName: string, PolicyName: string): Promise<string | undefined> {
    const xml = await this.aws.call("GetRolePolicy", { RoleName, PolicyName });
    return xml && documentIn(xml, "PolicyDocument").Statement[0].Action[0];
  }

  /** The text of each `element` in what a read gives, or undefined for NoSuchEntity. */
  async read(action: string, params: Params, element: string): Promise<string[] | undefined> {
    const xml = await this.aws.call(action, params);
    return xml === undefined ? undefined : texts(xml, element).sort();
  }

  async attached(name: string, holder = "Role"): Promise<string[]> {
    const xml = await this.aws.call(`ListAttached${holder}Policies`, { [`${holder}Name`]: name });
    return texts(xml ?? "", "PolicyArn").sort();
  }
}

type Body = (world: World, context: TestContext) => Promise<void>;

/** Returns a function that declares a test with a world of its own, and perhaps its config. */
export function worldTests(stage: Stage, moto: Promise<Moto>, topic: string) {
  return (title: string, ...rest: [Body] | [Fields, Body]): void => {
    const [config, body] = rest.length === 1 ? [{}, rest[0]] : rest;
    it(`${topic}: ${title}`, async (context) => {
      const world = await World.start(stage, await moto, config);
      await world.run(() => body(world, context));
    });
  };
}

export type Declare = ReturnType<typeof worldTests>;
