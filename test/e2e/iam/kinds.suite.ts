import assert from "node:assert/strict";
import { texts } from "../../aws/xml.ts";
import { SCENARIOS, type Subject } from "../../harness/scenario.ts";
import { eventually } from "../../harness/wait.ts";
import { allow, type Declare, owner, tagParams, trust, type World } from "./world.ts";

async function attachment(world, holder) {
  const [first, second] = [await world.seedPolicy("first"), await world.seedPolicy("second")];
  const link = { [`${holder}Name`]: "App", PolicyArn: first };
  await (holder === "Role" ? world.seedRole("App") : world.aws.call(`Create${holder}`, link));
  return {
    kind: `${holder}PolicyAttachment`,
    forProvider: { [holder.toLowerCase()]: "App", policyArn: first },
    created: first,
    edit: { policyArn: second },
    edited: second,
    read: async () => (await world.attached("App", holder)).join() || undefined,
    drift: () => world.aws.call(`Detach${holder}Policy`, link),
    driftDeletes: true,
    seed: () => world.aws.call(`Attach${holder}Policy`, link).then(() => `App/${first}`),
  };
}

function withPath(world, kind) {
  const target = { [`${kind}Name`]: "subject" };
  return {
    kind,
    forProvider: { path: "/staff/" },
    created: ["/staff/"],
    edit: { path: "/alumni/" },
    edited: ["/alumni/"],
    read: () => world.read(`Get${kind}`, target, "Path"),
    drift: () => world.aws.call(`Update${kind}`, { ...target, NewPath: "/drifted/" }),
    seed: () =>
      world.aws.call(`Create${kind}`, { ...target, Path: "/staff/" }).then(() => "subject"),
  };
}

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
  RolePolicyAttachment: (world) => attachment(world, "Role"),
  UserPolicyAttachment: (world) => attachment(world, "User"),
  GroupPolicyAttachment: (world) => attachment(world, "Group"),
  User: async (world) => withPath(world, "User"),
  Group: async (world) => withPath(world, "Group"),
  UserGroupMembership: async (world) => {
    const UserName = "Ann";
    const move = (action, GroupName) => world.aws.call(action, { UserName, GroupName });
    await world.aws.call("CreateUser", { UserName });
    for (const GroupName of ["a", "b", "c", "theirs"])
      await world.aws.call("CreateGroup", { GroupName });
    await move("AddUserToGroup", "theirs");
    return {
      kind: "UserGroupMembership",
      forProvider: { user: UserName, groups: ["b", "a"] },
      created: ["a", "b", "theirs"],
      edit: { groups: ["b", "c"] },
      edited: ["b", "c", "theirs"],
      left: ["theirs"],
      read: () => world.read("ListGroupsForUser", { UserName }, "GroupName"),
      drift: () => move("RemoveUserFromGroup", "a"),
      seed: async () =>
        (await move("AddUserToGroup", "a")) && (await move("AddUserToGroup", "b")) && "Ann/a/b",
    };
  },
  InstanceProfile: async (world) => {
    const InstanceProfileName = "subject";
    const link = { InstanceProfileName, RoleName: await world.seedRole("first") };
    return {
      kind: "InstanceProfile",
      forProvider: { role: "first" },
      created: ["first"],
      edit: { role: await world.seedRole("second") },
      edited: ["second"],
      read: () => world.read("GetInstanceProfile", { InstanceProfileName }, "RoleName"),
      drift: () => world.aws.call("RemoveRoleFromInstanceProfile", link),
      seed: async () =>
        (await world.aws.call("CreateInstanceProfile", link)) &&
        (await world.aws.call("AddRoleToInstanceProfile", link)) &&
        "subject",
    };
  },
  OpenIDConnectProvider: async (world) => {
    const Url = "https://issuer.example.com/tenant/";
    const target = {
      OpenIDConnectProviderArn: `arn:aws:iam::${world.aws.id}:oidc-provider/${Url.slice(8)}`,
    };
    return {
      kind: "OpenIDConnectProvider",
      forProvider: { url: Url, clientIdList: ["sts.amazonaws.com"] },
      created: ["sts.amazonaws.com"],
      edit: { clientIdList: ["other"], thumbprintList: ["a".repeat(40)] },
      edited: ["a".repeat(40), "other"],
      read: async () => {
        const xml = await world.aws.call("GetOpenIDConnectProvider", target);
        return xml && texts(xml.replace(/<Tags>.*<\/Tags>/s, ""), "member").sort();
      },
      drift: () =>
        world.aws.call("AddClientIDToOpenIDConnectProvider", { ...target, ClientID: "stray" }),
      seed: async () =>
        (await world.aws.call("CreateOpenIDConnectProvider", {
          Url,
          "ClientIDList.member.1": "sts.amazonaws.com",
        })) && target.OpenIDConnectProviderArn,
    };
  },
  ServiceLinkedRole: async (world) => {
    const [AWSServiceName, RoleName] = [
      "autoscaling.amazonaws.com",
      "AWSServiceRoleForAutoScaling_blue",
    ];
    await world.aws.call("CreateServiceLinkedRole", { AWSServiceName });
    return {
      kind: "ServiceLinkedRole",
      forProvider: { awsServiceName: AWSServiceName, customSuffix: "blue", description: "One" },
      created: ["One"],
      edit: { description: "Two" },
      edited: ["Two"],
      read: () => world.read("GetRole", { RoleName }, "Description"),
      drift: () => world.aws.call("UpdateRoleDescription", { RoleName, Description: "Drifted" }),
      seed: async () =>
        texts(
          await world.aws.call("CreateServiceLinkedRole", {
            AWSServiceName,
            CustomSuffix: "blue",
            Description: "One",
          }),
          "Arn",
        )[0],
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

  test("a User keeps its boundary, and loses its keys and groups only by force", async (world) => {
    const UserName = "ci";
    const permissionsBoundary = await world.seedPolicy("boundary");
    const user = await world.provision("User", UserName, {
      permissionsBoundary,
      tags: { team: "a" },
    });
    const group = await world.provision("Group", "bots", {});
    await world.aws.call("DeleteUserPermissionsBoundary", { UserName });
    await eventually(async () =>
      assert.deepEqual(await world.read("GetUser", { UserName }, "PermissionsBoundaryArn"), [
        permissionsBoundary,
      ]),
    );
    await world.aws.call("CreateAccessKey", { UserName });
    await world.aws.call("AddUserToGroup", { UserName, GroupName: "bots" });
    // moto has no credentials for single services.
    world.aws.intercept = ({ action }) =>
      action === "ListServiceSpecificCredentials"
        ? {
            status: 200,
            body: `<${action}Response><${action}Result><ServiceSpecificCredentials/></${action}Result></${action}Response>`,
          }
        : undefined;
    await Promise.all([world.kube.delete(user), world.kube.delete(group)]);
    await world.reports(user, "Synced=False", /DeleteConflict.*or set forceDestroy/);
    await world.reports(group, "Synced=False", /DeleteConflict/);
    assert.equal((await world.read("ListAccessKeys", { UserName }, "AccessKeyId")).length, 1);
    await world.edit(user, { forceDestroy: true });
    await Promise.all([world.kube.gone(user), world.kube.gone(group)]);
    assert.equal(await world.aws.call("GetUser", { UserName }), undefined);
  });

  test("a service that refuses to give up its role says why", async (world) => {
    const role = await world.provision("ServiceLinkedRole", "scaling", {
      awsServiceName: "autoscaling.amazonaws.com",
    });
    const reply = (action, result) => ({
      status: 200,
      body: `<${action}Response><${action}Result>${result}</${action}Result></${action}Response>`,
    });
    const results = {
      DeleteServiceLinkedRole: "<DeletionTaskId>task/1</DeletionTaskId>",
      GetServiceLinkedRoleDeletionStatus:
        "<Status>FAILED</Status><Reason><Reason>A group uses it</Reason></Reason>",
    };
    world.aws.intercept = ({ action }) => results[action] && reply(action, results[action]);
    await world.kube.delete(role);
    await world.reports(role, "Synced=False", /its service refused \(A group uses it\)/);
    world.aws.intercept = () => undefined;
    await world.kube.gone(role);
  });

  test("a policy's ARN may be written in any case", async (world) => {
    const arn = await world.seedPolicy("ReadOnly");
    const role = await world.seedRole("app");
    const link = await world.provision("RolePolicyAttachment", "a", {
      role,
      policyArn: arn.toLowerCase(),
    });
    await world.provision("Role", "inline", {
      assumeRolePolicy: trust(),
      managedPolicyArns: [arn.toLowerCase()],
    });
    await world.settle();
    await world.edit(link, { policyArn: arn });
    await world.staysUntouched();
    assert.deepEqual([await world.attached(role), await world.attached("inline")], [[arn], [arn]]);
    await world.remove(link);
    assert.deepEqual(await world.attached(role), []);
  });

  test("a RolePolicy is adopted as role:name, and a Role publishes its ARN", async (world) => {
    const spec = { writeConnectionSecretToRef: { name: "app" } };
    const role = await world.provision("Role", "app", { assumeRolePolicy: trust() }, { spec });
    await world.putInline("app", "read");
    const forProvider = { role: "app", policy: allow("s3:PutObject") };
    await world.provision("RolePolicy", "adopted", forProvider, { externalName: "app:read" });
    await eventually(async () => assert.equal(await world.inline("app", "read"), "s3:PutObject"));
    const { data } = await world.kube.get({
      apiVersion: "v1",
      kind: "Secret",
      metadata: role.metadata,
    });
    assert.equal(atob(data.arn), role.status.atProvider.arn);
  });

  test("an issuer keeps its last slash", {
    oidcIssuer: "https://oic.example.com/a/b/",
  }, async (world) => {
    await world.provision("Role", "app", { serviceAccounts: ["web"] });
    const [{ Principal, Condition }] = (await world.role("app")).trust;
    assert.ok(Principal.Federated.endsWith("/a/b/"));
    assert.ok(Condition.StringEquals["oic.example.com/a/b/:sub"]);
  });

  test("a bad document is named, and nothing is sent", async (world) => {
    const policy = allow("s3:GetObject").replace('"Effect"', '"Effect": "Deny", "Effect"');
    const object = await world.create("Policy", "twice", { policy });
    await world.reports(object, "Synced=False", /policy: .*same key twice/);
    await world.remove(object);
    assert.deepEqual(world.externalWrites(), []);
  });
}
