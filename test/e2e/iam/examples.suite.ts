import assert from "node:assert/strict";
import type { KubeObject } from "../../harness/objects.ts";
import { example, load } from "../../harness/paths.ts";
import { eventually } from "../../harness/wait.ts";
import { allow, type Declare, trust, type World } from "./world.ts";

const ANNOTATION = "eks.amazonaws.com/role-arn";
const ISSUER = "oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE";

/** Applies examples in the world's namespace, with the config's credentials and endpoint its own. */
async function apply(world: World, config: string, ...paths: string[]): Promise<KubeObject[]> {
  const { credentials: _, ...spec } = load(config)[0].spec;
  await world.reconfigure(
    JSON.parse(JSON.stringify(spec).replace('"platform"', `"${world.name}"`)),
  );
  const manifests = paths.flatMap(load);
  return Promise.all(
    manifests.map(({ kind, metadata, spec }) =>
      world.provision(kind, metadata.name, spec.forProvider),
    ),
  );
}

export function examples(test: Declare): void {
  test("a tenant cannot use the default config", async (world) => {
    await world.reconfigure({ access: load(example("iam/providerconfig.yaml"))[0].spec.access });
    await world.polls();
    const policy = await world.create("Policy", "admin", { policy: allow("*", "*") });
    await world.reports(policy, "Synced=False", /spec\.access/);
    assert.deepEqual(world.externalWrites(), []);
  });

  test("the kinds find each other, and go together", async (world) => {
    const objects = await apply(
      world,
      example("iam/providerconfig.yaml"),
      example("iam/role.yaml"),
      example("iam/policy.yaml"),
      example("iam/rolepolicy.yaml"),
      example("iam/rolepolicyattachment.yaml"),
      example("iam/people.yaml"),
      example("iam/instances.yaml"),
    );
    assert.deepEqual(await world.attached("reports"), [world.policyArn("read-reports")]);
    assert.equal(await world.inline("reports", "send-notices"), "sqs:SendMessage");
    assert.deepEqual(await world.read("GetGroup", { GroupName: "analysts" }, "UserName"), [
      "report-bot",
    ]);
    await Promise.all(objects.map((object) => world.remove(object)));
    assert.equal(await world.role("reports"), undefined);
    assert.equal(await world.policy("read-reports"), undefined);
  });

  test("IRSA gives the trust statement and, with the RBAC, the annotation", async (world) => {
    const account = (name: string, annotations = {}): KubeObject => ({
      apiVersion: "v1",
      kind: "ServiceAccount",
      metadata: { name, namespace: world.name, annotations },
    });
    const annotation = async (name: string) =>
      (await world.kube.get(account(name))).metadata.annotations?.[ANNOTATION];
    await world.kube.create(account("web"));
    const [role] = await apply(world, example("iam/guardrails.yaml"), example("iam/irsa.yaml"));
    const { arn, id } = role.status.atProvider;
    assert.deepEqual((await world.role(id))?.trust, [
      {
        Effect: "Allow",
        Action: "sts:AssumeRoleWithWebIdentity",
        Principal: { Federated: `arn:aws:iam::${world.aws.id}:oidc-provider/${ISSUER}` },
        Condition: {
          StringEquals: {
            [`${ISSUER}:aud`]: "sts.amazonaws.com",
            [`${ISSUER}:sub`]: [`system:serviceaccount:${world.name}:web`],
          },
        },
      },
    ]);
    assert.equal(await annotation("web"), undefined);

    const [{ rules }] = load(example("iam/rbac.yaml"));
    await world.stage.cluster.grant("irsa", rules);
    await world.edit(role, { serviceAccounts: ["web", "other/web"] });
    await world.reports(role, "Synced=False", /other\/web of another namespace/);
    await world.kube.create(account("taken", { [ANNOTATION]: "theirs" }));
    await world.edit(role, {
      serviceAccounts: ["web", "late", "taken"],
      assumeRolePolicy: trust("lambda"),
    });
    await world.reports(role, "Synced=False", /taken already has the role theirs/);
    assert.equal(await annotation("web"), arn);
    assert.equal((await world.role(id))?.trust.length, 2);
    await world.kube.create(account("late"));
    await eventually(async () => assert.equal(await annotation("late"), arn));

    await world.edit(role, { serviceAccounts: ["late"] });
    await eventually(async () => assert.equal(await annotation("web"), undefined));
    await world.remove(role);
    assert.deepEqual([await annotation("late"), await annotation("taken")], [undefined, "theirs"]);
  });
}
