// What the subcommands say, held against what kubectl and the controllers then do.
import assert from "node:assert/strict";
import { after, describe, it } from "node:test";
import { Moto } from "../aws/moto.ts";
import { condition, type KubeObject } from "../harness/objects.ts";
import { crds } from "../harness/paths.ts";
import { Stage } from "../harness/stage.ts";
import type { Tenant } from "../harness/tenant.ts";
import { seedAccount, seedOrganization } from "./cli/estates.ts";
import { actions, environmentOf, folderOf, frugal, plan } from "./cli/run.ts";
import { NO_POLLS, worldTests } from "./github/world.ts";
import { allow, World as IamWorld } from "./iam/world.ts";

const moto = Moto.start();
const stage = new Stage({ crds: [...crds("github"), ...crds("iam")] });
after(async () => (await moto).stop());

async function apply(text: string, ...flags: string[]): Promise<KubeObject[]> {
  const applied = await stage.cluster.kubectl(["apply", "-f", "-", "-o", "json", ...flags], text);
  return JSON.parse(applied).items;
}

function placed({ name }: Tenant): string[] {
  return ["-n", name, "--provider-config", name];
}

describe("subcommands and controllers", { concurrency: 4 }, () => {
  const test = worldTests(stage, "GitHub");

  test("imported manifests turn Ready with no write", NO_POLLS, async (world) => {
    seedOrganization(world.github);
    const env = environmentOf(world.github);
    const { stdout } = await frugal(["import", "github", "--manage", ...placed(world)], env);
    for (const object of await apply(stdout)) {
      const invited = /invited|carol/.test(object.metadata.name);
      const state = await (invited
        ? world.reports(object, "Ready=False", /invitation is pending/)
        : world.ready(object));
      assert.notEqual(condition(state, "UpToDate")?.status, "False", object.metadata.name);
    }
    assert.deepEqual(world.externalWrites(), []);
  });

  test("the controllers do what plan predicted", NO_POLLS, async (world) => {
    const env = environmentOf(world.github);
    world.org.addRepository("api", { description: "old" });
    world.org.addRepository("spare");
    const api = (description: string) =>
      world.manifest("Repository", "api", { name: "api", description }, { externalName: "api" });
    const spare = world.manifest(
      "Repository",
      "spare",
      { name: "spare" },
      { externalName: "spare" },
    );
    const before = [api("old"), spare];
    for (const object of before) await world.ready(await world.kube.apply(object));

    const grant = { teamIdRef: { name: "core" }, repositoryRef: { name: "api" } };
    const now = [
      api("new"),
      world.manifest("Team", "core", { name: "core", createDefaultMaintainer: true }),
      world.manifest("TeamRepository", "grant", grant),
    ];
    const predicted = await plan(env, now, "--previous", folderOf({ "before.json": before }));
    assert.deepEqual(actions(predicted), [
      "update Repository api",
      "create Team core",
      "create TeamRepository grant",
      "delete Repository spare",
    ]);
    assert.deepEqual(world.externalWrites(), []);

    for (const object of now) await world.ready(await world.kube.apply(object));
    await world.remove(spare);
    assert.deepEqual(world.methods(), ["PATCH", "POST", "PUT", "DELETE"]);
    assert.deepEqual(world.writes()[0].body, { description: "new" });
    assert.equal((await plan(env, now, "--previous", folderOf({ "now.json": now }))).status, 0);
  });

  test("plan reads a file as kubectl does", NO_POLLS, async (world) => {
    const head = `apiVersion: ${world.apiVersion}\nkind: Repository`;
    const text = `\uFEFF# A comment
---
---
${head}
metadata: {name: one}
spec:
  forProvider:
    name: &name one
    description: *name
    hasWiki: No
    hasIssues: on
    hasIssues: off
    topics: ["007", '1e3', !!str no, 2024-01-02]
---
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: ConfigMap, metadata: {name: unrelated}}
- ${head.replace("\n", "\n  ")}
  metadata: {name: two}
  spec:
    forProvider:
      hasWiki: true
      <<: [{hasWiki: false, name: merged}, {hasWiki: true, isTemplate: y}]
      name: two
      description: >-
        folded
        text
---
`.replaceAll("\n", "\r\n");
    const objects = await apply(text, "--dry-run=server", "-n", world.name);
    const { changes } = await plan(environmentOf(world.github), text);
    assert.deepEqual(
      changes.map(({ fields }) => Object.fromEntries(fields.map(({ path, to }) => [path, to]))),
      objects.filter(({ spec }) => spec).map(({ spec }) => spec.forProvider),
    );
  });

  it("IAM: import, then plan, then apply, changes nothing", async () => {
    const world = await IamWorld.start(stage, await moto, { pollInterval: "1h" });
    await world.run(async () => {
      await seedAccount(world.aws);
      const keys = { AWS_ACCESS_KEY_ID: "AKIATEST", AWS_SECRET_ACCESS_KEY: "test" };
      const env = { ...keys, AWS_ENDPOINT_URL: world.aws.url };
      const { status, stdout, stderr } = await frugal(["import", "iam", ...placed(world)], env);
      assert.equal(status, 0, stderr);
      assert.match(stdout, /policyArnRef:/);
      assert.match(stdout, /policy: \|\n +\{\n.*\n +"Statement": \[\n/);
      assert.match(stderr, /left out service-linked roles.*AWSServiceRoleForSupport/s);
      assert.match(stderr, /left out inline policies of users.*Ann\/own/s);
      const linked = await frugal(["import", "iam", "--kind", "ServiceLinkedRole"], env);
      assert.match(linked.stdout, /awsServiceName: support.amazonaws.com/);
      const { errors, changes, summary } = await plan(env, stdout);
      assert.deepEqual([errors, changes, summary.unchanged], [[], [], 11]);
      const managed = await plan(env, (await frugal(["import", "iam", "--manage"], env)).stdout);
      assert.deepEqual(actions(managed).sort(), [
        "update InstanceProfile nodes",
        "update OpenIDConnectProvider issuer-example-com",
        "update Policy read",
        "update Role app-role",
        "update User ann",
      ]);
      for (const { path } of managed.changes.flatMap(({ fields }) => fields)) {
        assert.match(path, /^tagsAll\.frugal\.crossplane\.io/, "only the ownership tags are added");
      }

      const config = { ...world.config, spec: { ...world.config.spec, endpoint: world.aws.url } };
      const redirected = await plan(keys, `${stdout}---\n${JSON.stringify(config)}`);
      assert.match(redirected.errors.join(), /spec.endpoint would send your credentials/);
      const secret = {
        ...world.secret,
        stringData: { credentials: "role_arn = a\ncredential_source = Environment" },
      };
      const borrowed = await plan(
        keys,
        [stdout, JSON.stringify(config), JSON.stringify(secret)].join("\n---\n"),
      );
      assert.match(borrowed.errors.join(), /spec.endpoint would send your credentials/);

      const policy = allow("s3:GetObject", `arn:aws:s3:::${"a".repeat(6144)}`);
      const long = await plan(env, JSON.stringify(world.manifest("Policy", "long", { policy })));
      assert.match(long.errors.join(), /IAM takes 6144/);

      for (const object of await apply(stdout)) await world.ready(object);
      assert.deepEqual(world.externalWrites(), []);
    });
  });
});
