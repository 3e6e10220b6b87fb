// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the config's placeholders.
import assert from "node:assert/strict";
import { condition, type Fields, isReady } from "../../harness/objects.ts";
import type { Extras } from "../../harness/tenant.ts";
import { eventually } from "../../harness/wait.ts";
import { allow, type Declare, document, owner, trust } from "./world.ts";

const guardrails = {
  allowedActions: ["s3:Get*", "regex:sqs:(Send|Receive)Message"],
  forbiddenResources: ["arn:aws:s3:::secret*"],
  allowedManagedPolicies: ["arn:aws:iam::${account}:policy/shared-*"],
  allowedTrustPrincipals: ["ec2.amazonaws.com"],
  permissionsBoundary: "arn:aws:iam::${account}:policy/boundary",
  roleNameTemplate: "k8s-${namespace}.${name}",
  defaultTrustPolicy: trust("lambda"),
  defaultTags: { team: "${namespace}" },
};

export function guards(test: Declare): void {
  test("a violation makes no write, and names the statement and the rule", {
    guardrails,
  }, async (world) => {
    const role = `k8s-${world.name}.app`;
    await world.provision("Role", "app", {});
    const [admin, untagged] = [await world.seedPolicy("admin"), await world.seedRole("untagged")];
    const policy = allow("s3:GetObject");
    const everything = document(
      { Effect: "Deny", Action: "*", Resource: "*" },
      { Sid: "Rest", Effect: "Allow", NotAction: "s3:GetObject", Resource: "arn:aws:s3:::a" },
    );
    const cases: [string, Fields, RegExp, Extras?][] = [
      ["Policy", { policy: everything }, /statement 2 \(Rest\).*NotAction.*allowedActions/],
      ["Policy", { policy }, /no ownership tags/, { externalName: "admin" }],
      ["RolePolicy", { role, policy: allow("S3:*") }, /statement 1 .*S3:\*.*allowedActions/],
      ["Policy", { policy }, /guardrail permissionsBoundary/, { externalName: "Boundary" }],
      [
        "Role",
        {},
        /nothing else can be observed/,
        { externalName: untagged, policies: ["Observe"] },
      ],
      ["RolePolicy", { role: untagged }, /nothing else can be observed/, { policies: ["Observe"] }],
      ["RolePolicy", { role: untagged, policy }, /no ownership tags/],
      ["RolePolicyAttachment", { role, policyArn: admin }, /allowedManagedPolicies/],
      ["Role", { managedPolicyArns: [admin] }, /allowedManagedPolicies/],
      [
        "Role",
        { inlinePolicy: [{ name: "p", policy: allow("s3:GetObject", "arn:aws:s3:::SEC*") }] },
        /inlinePolicy p: statement 1 .*forbiddenResources/,
      ],
      ["Role", {}, /allowedTrust/, { spec: { initProvider: { assumeRolePolicy: trust("s3") } } }],
      ["Role", { permissionsBoundary: "" }, /guardrail permissionsBoundary/],
      ["Role", { tags: { TEAM: "other" } }, /defaultTags/],
      ["Role", { tags: { "Frugal.Crossplane.io/name": "x" } }, /reserved/],
      ["Role", { assumeRolePolicy: trust().replace("AssumeRole", "*") }, /allowSessionTags/],
      ["InstanceProfile", { role }, /guardrail allowedKinds/],
      ["User", {}, /cannot bound what a User does/],
      ["Group", {}, /cannot bound/, { externalName: "admins", policies: ["Observe", "Delete"] }],
      ["UserGroupMembership", { user: "a", groups: ["admins"] }, /cannot bound/],
      [
        "OpenIDConnectProvider",
        { url: "https://a.example.com", clientIdList: ["a"] },
        /cannot bound/,
      ],
      ["ServiceLinkedRole", { awsServiceName: "ecs.amazonaws.com" }, /cannot bound/],
      ["Role", { path: "/admin/" }, /guardrail path/],
      ["Role", {}, /roleNameTemplate/, { externalName: "chosen" }],
      ["Role", {}, /no ownership tags/, { externalName: untagged }],
    ];
    world.mark();
    await Promise.all(
      cases.map(async ([kind, forProvider, message, extras], index) => {
        const object = await world.create(kind, `case-${index}`, forProvider, extras);
        const { metadata } = await world.reports(object, "Synced=False", message);
        assert.equal(metadata.annotations?.["crossplane.io/external-create-pending"], undefined);
        await world.remove(object);
      }),
    );
    assert.deepEqual(world.externalWrites(), []);
  });

  test("the config's defaults are given, kept and withdrawn", { guardrails }, async (world) => {
    const [base, shared] = [await world.seedPolicy("base"), await world.seedPolicy("shared-a")];
    await world.reconfigure({ guardrails: { defaultManagedPolicyArns: [base] } });
    const RoleName = `k8s-${world.name}.app`;
    await world.create("Policy", "own", { policy: allow("sqs:SendMessage", "arn:aws:sqs:*:*:q") });
    await world.provision("Role", "app", {});
    await world.provision("RolePolicyAttachment", "shared", { role: RoleName, policyArn: shared });
    const own = { role: RoleName, policyArnRef: { name: "own" } };
    await world.provision("RolePolicyAttachment", "own", own);
    const state = async () => [await world.role(RoleName), await world.attached(RoleName)];
    const given = await state();
    assert.partialDeepStrictEqual(given, [
      {
        boundary: world.policyArn("boundary"),
        trust: [{ Principal: { Service: ["lambda.amazonaws.com"] } }],
        tags: { team: world.name, ...owner(world.name, "app") },
      },
      [base, world.policyArn("own"), shared],
    ]);

    await world.aws.call("DeleteRolePermissionsBoundary", { RoleName });
    await world.aws.call("DetachRolePolicy", { RoleName, PolicyArn: base });
    await world.aws.call("UntagRole", { RoleName, "TagKeys.member.1": "team" });
    await world.aws.call("UpdateAssumeRolePolicy", { RoleName, PolicyDocument: trust("s3") });
    await eventually(async () => assert.deepEqual(await state(), given));

    const link = { role: RoleName, policyArn: base };
    await world.remove(await world.provision("RolePolicyAttachment", "base", link));
    assert.equal(world.count("DetachRolePolicy"), 0);
    await world.reconfigure({ guardrails: { defaultManagedPolicyArns: null } });
    await eventually(async () => assert.ok(!(await world.attached(RoleName)).includes(base)));
  });

  test("what a stricter config forbids can still be moved and deleted", {
    guardrails,
  }, async (world) => {
    const [a, b] = [await world.seedPolicy("shared-a"), await world.seedPolicy("shared-b")];
    const RoleName = `k8s-${world.name}.app`;
    const inlinePolicy = [{ name: "read", policy: allow("s3:GetObject") }];
    const role = await world.provision("Role", "app", { inlinePolicy });
    const link = await world.provision("RolePolicyAttachment", "a", {
      role: RoleName,
      policyArn: a,
    });
    await world.reconfigure({ guardrails: { allowedActions: [], allowedManagedPolicies: [b] } });
    await world.reports(role, "Synced=False", /allowedActions/);
    await world.reports(link, "Synced=False", /allowedManagedPolicies/);
    await world.edit(link, { policyArn: b });
    await world.ready(link);
    assert.deepEqual(await world.attached(RoleName), [b]);
    await world.remove(role);
    assert.equal(await world.role(RoleName), undefined);
  });

  test("a role that may not be updated has the defaults, or gets nothing", {
    guardrails,
  }, async (world) => {
    const [base, later] = [await world.seedPolicy("base"), await world.seedPolicy("later")];
    await world.reconfigure({ guardrails: { defaultManagedPolicyArns: [base] } });
    const role = `k8s-${world.name}.app`;
    await world.polls();
    await world.provision("Role", "app", {}, { policies: ["Observe", "Create", "Delete"] });
    assert.deepEqual(await world.attached(role), [base]);
    await world.remove(
      await world.provision("RolePolicyAttachment", "a", {
        role,
        policyArn: base.replace("base", "BASE"),
      }),
    );
    assert.deepEqual(await world.attached(role), [base]);

    await world.reconfigure({ guardrails: { defaultManagedPolicyArns: [base, later] } });
    await world.polls();
    const part = await world.create("RolePolicy", "read", { role, policy: allow("s3:GetObject") });
    await world.reports(part, "Synced=False", /lacks .*later.*defaultManagedPolicyArns/);
    assert.equal(await world.inline(role, "read"), undefined);
  });

  test("an ambiguous template makes nothing new, and keeps what exists", {
    guardrails,
  }, async (world) => {
    const old = await world.provision("Role", "old", {});
    await world.reconfigure({ guardrails: { roleNameTemplate: "k8s-${namespace}-${name}" } });
    await world.polls();
    await world.reports(
      await world.create("Role", "new", {}),
      "Synced=False",
      /two namespaces the same name/,
    );
    await world.edit(old, { description: "Kept" });
    await eventually(async () =>
      assert.equal((await world.role(`k8s-${world.name}.old`)).description, "Kept"),
    );
  });

  test("an allowed InstanceProfile takes only the namespace's own role", {
    guardrails: { ...guardrails, allowedKinds: ["Role", "InstanceProfile"] },
  }, async (world) => {
    await world.provision("Role", "app", {});
    const profile = await world.provision("InstanceProfile", "app", { roleRef: { name: "app" } });
    assert.equal(profile.status.atProvider.id, `k8s-${world.name}.app`);
    const other = await world.create("InstanceProfile", "other", {
      role: await world.seedRole("admin"),
    });
    await world.reports(other, "Synced=False", /no ownership tags/);
  });

  const capped = { guardrails: { ...guardrails, maxRolesPerNamespace: 3 } };
  test(
    "the cap holds for roles that arrive together, and counts orphans",
    capped,
    async (world) => {
      await world.seedRole("orphan", owner(world.name, "gone"));
      await world.seedRole("elsewhere", owner("other", "app"));
      const roles = await Promise.all(
        ["a", "b", "c", "d"].map((name) => world.create("Role", name, {})),
      );
      const ready = await eventually(async () => {
        const now = await Promise.all(roles.map((role) => world.kube.get(role)));
        const refused = now.filter((role) =>
          /maxRolesPerNamespace/.test(condition(role, "Synced")?.message ?? ""),
        );
        assert.deepEqual([now.filter(isReady).length, refused.length], [2, 2]);
        return now.filter(isReady);
      });
      assert.equal(world.count("CreateRole"), 2);
      await world.remove(ready[0]);
      await eventually(() => assert.equal(world.count("CreateRole"), 3));
      await world.polls();
      assert.equal(world.count("CreateRole"), 3);
    },
  );
}
