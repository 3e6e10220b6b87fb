import assert from "node:assert/strict";
import { texts } from "../../aws/xml.ts";
import { SCENARIOS, type Subject } from "../../harness/scenario.ts";
import { eventually } from "../../harness/wait.ts";
import { allow, type Declare, owner, tagParams, trust, type World } from "./world.ts";

export const SUBJECTS: Record<string, (world: World) => Promise<Subject>> = {
  Role: async (world) => ({
    kind: "Role",
    forProvider: { assumeRolePolicy: trust() },
    created: "ec2.amazonaws.com",
    edit: { assumeRolePolicy: trust("eks") },
    edited: "eks.amazonaws.com",
    read: async () => (await world.role("subject"))?.trust[0].Principal.Service[0],
    drift: () =>
      world.aws.call("UpdateAssumeRolePolicy", {
        RoleName: "subject",
        PolicyDocument: trust("s3"),
      }),
    seed: () => world.seedRole("subject"),
  }),
  Policy: async (world) => ({
    kind: "Policy",
    forProvider: { policy: allow("s3:GetObject") },
    created: "s3:GetObject",
    edit: { policy: allow("s3:PutObject") },
    edited: "s3:PutObject",
    read: async () => (await world.policy("subject"))?.action,
    drift: () =>
      world.aws.call("CreatePolicyVersion", {
        PolicyArn: world.policyArn("subject"),
        PolicyDocument: allow("s3:*"),
        SetAsDefault: "true",
      }),
    seed: () => world.seedPolicy("subject").then(() => "subject"),
  }),
  RolePolicy: async (world) => ({
    kind: "RolePolicy",
    forProvider: { role: await world.seedRole("App"), policy: allow("s3:GetObject") },
    created: "s3:GetObject",
    edit: { policy: allow("s3:PutObject") },
    edited: "s3:PutObject",
    read: () => world.inline("App", "subject"),
    drift: () => world.putInline("App", "subject", "s3:*"),
    seed: () => world.putInline("App", "subject").then(() => "subject"),
  }),
  RolePolicyAttachment: async (world) => {
    const [first, second] = [await world.seedPolicy("first"), await world.seedPolicy("second")];
    const link = { RoleName: await world.seedRole("App"), PolicyArn: first };
    return {
      kind: "RolePolicyAttachment",
      forProvider: { role: "App", policyArn: first },
      created: first,
      edit: { policyArn: second },
      edited: second,
      read: async () => (await world.attached("App")).join() || undefined,
      drift: () => world.aws.call("DetachRolePolicy", link),
      driftDeletes: true,
      seed: () => world.aws.call("AttachRolePolicy", link).then(() => `App/${first}`),
    };
  },
};

export function kinds(test: Declare): void {
  for (const [kind, subject] of Object.entries(SUBJECTS)) {
    for (const [title, scenario] of Object.entries(SCENARIOS)) {
      test(`${kind}: ${title}`, async (world) => scenario(world, await subject(world)));
    }
  }

  test("every field of a Role is set, repaired and cleared", async (world) => {
    const [wanted, stray] = [await world.seedPolicy("wanted"), await world.seedPolicy("stray")];
    const role = await world.provision("Role", "app", {
      assumeRolePolicy: trust(),
      description: "a+b & <c>",
      maxSessionDuration: 7200,
      path: "/apps/",
      permissionsBoundary: wanted,
      inlinePolicy: [{ name: "read", policy: allow("s3:GetObject", "arn:aws:s3:::a+b/100%25") }],
      managedPolicyArns: [wanted],
      tags: { team: "a", empty: "" },
    });
    assert.equal(role.status.atProvider.arn, `arn:aws:iam::${world.aws.id}:role/apps/app`);
    const state = async () => [await world.role("app"), await world.attached("app")];
    const created = await state();
    assert.partialDeepStrictEqual(created, [
      {
        description: "a+b & <c>",
        duration: 7200,
        boundary: wanted,
        tags: { team: "a", empty: "" },
      },
      [wanted],
    ]);

    const RoleName = "app";
    await world.putInline("app", "stray");
    await world.aws.call("AttachRolePolicy", { RoleName, PolicyArn: stray });
    await world.aws.call("DeleteRolePermissionsBoundary", { RoleName });
    await world.aws.call("TagRole", { RoleName, ...tagParams({ team: "b", stray: "x" }) });
    await world.aws.call("UpdateRole", { RoleName, Description: "x", MaxSessionDuration: "7200" });
    await eventually(async () => {
      assert.deepEqual(await state(), created);
      assert.equal(await world.inline("app", "stray"), undefined);
    });

    const cleared = { permissionsBoundary: "", inlinePolicy: [], managedPolicyArns: [] };
    await world.edit(role, { ...cleared, tags: { team: null, empty: null } });
    await world.ready(role);
    assert.deepEqual(await world.attached("app"), []);
    assert.equal(await world.inline("app", "read"), undefined);
    assert.equal((await world.role("app"))?.boundary, undefined);
    assert.deepEqual((await world.role("app"))?.tags, owner(world.name, "app"));
  });

  test("a sixth version of a Policy replaces the oldest", async (world) => {
    const PolicyArn = await world.seedPolicy("busy");
    for (let version = 2; version <= 5; version++) {
      const PolicyDocument = allow(`s3:Version${version}`);
      await world.aws.call("CreatePolicyVersion", { PolicyArn, PolicyDocument });
    }
    const forProvider = { policy: allow("s3:PutObject"), tags: { team: "a" } };
    const policy = await world.provision("Policy", "busy", forProvider, { externalName: "busy" });
    await eventually(async () =>
      assert.equal((await world.policy("busy"))?.action, "s3:PutObject"),
    );
    const versions = await world.aws.call("ListPolicyVersions", { PolicyArn });
    assert.deepEqual(texts(versions ?? "", "VersionId").sort(), ["v1", "v3", "v4", "v5", "v6"]);

    await world.aws.call("TagPolicy", { PolicyArn, ...tagParams({ team: "b" }) });
    await eventually(async () => assert.equal((await world.policy("busy"))?.tags.team, "a"));

    const link = { RoleName: await world.seedRole("user"), PolicyArn };
    await world.aws.call("AttachRolePolicy", link);
    await world.kube.delete(policy);
    await world.reports(policy, "Synced=False", /still used by role user/);
    await world.aws.call("DetachRolePolicy", link);
    await world.kube.gone(policy);
    assert.equal(await world.policy("busy"), undefined);
  });

  test("deleting a Role removes what the provider attached, and names the rest", async (world) => {
    const policyArn = await world.seedPolicy("ours");
    const inlinePolicy = { roleRef: { name: "app" }, policy: allow("s3:GetObject") };
    const role = await world.provision("Role", "app", { assumeRolePolicy: trust() });
    const parts = await Promise.all([
      world.provision("RolePolicy", "ours", inlinePolicy),
      world.provision("RolePolicyAttachment", "ours", { roleRef: { name: "app" }, policyArn }),
    ]);
    const profile = { InstanceProfileName: "nodes", RoleName: "app" };
    await world.putInline("app", "theirs");
    await world.aws.call("CreateInstanceProfile", profile);
    await world.aws.call("AddRoleToInstanceProfile", profile);

    world.mark();
    await world.kube.delete(role);
    await world.reports(role, "Synced=False", /has inline policy theirs, which.*profile nodes/);
    assert.deepEqual(world.externalWrites(), []);

    await world.aws.call("RemoveRoleFromInstanceProfile", profile);
    await world.edit(role, { forceDetachPolicies: true });
    await world.kube.gone(role);
    assert.equal(await world.role("app"), undefined);
    await Promise.all(parts.map((part) => world.remove(part)));
  });

  test("a bad document is named, and nothing is sent", async (world) => {
    const policy = allow("s3:GetObject").replace('"Effect"', '"Effect": "Deny", "Effect"');
    const object = await world.create("Policy", "twice", { policy });
    await world.reports(object, "Synced=False", /policy: .*same key twice/);
    await world.remove(object);
    assert.deepEqual(world.externalWrites(), []);
  });
}
