import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { denial, refusal } from "../../aws/account.ts";
import { Buckets } from "../../aws/gaps.ts";
import { condition } from "../../harness/objects.ts";
import { eventually } from "../../harness/wait.ts";
import { allow, type Declare, document, trust } from "./world.ts";

export function faults(test: Declare): void {
  test("a failing role keeps its own backoff", { pollInterval: "200ms" }, async (world) => {
    world.aws.intercept = ({ action }) =>
      action === "CreateRole"
        ? refusal(409, "LimitExceeded", `Cannot exceed quota (Request ID: ${randomUUID()})`)
        : undefined;
    const role = await world.create("Role", "app", { assumeRolePolicy: trust() });
    const failed = await world.reports(role, "Synced=False", /LimitExceeded/);
    assert.match(condition(failed, "Synced")?.message ?? "", /\(Cannot exceed quota\); use less/);
    await eventually(() => assert.ok(world.count("CreateRole") >= 4));
    const times = world.aws.requests.filter(({ write }) => write).map(({ at }) => at);
    assert.ok(times[3] - times[0] > 6000, `retried at ${times}`);
    assert.ok(world.count("GetRole") > 8, "polls went on meanwhile");
  });

  test("throttled calls are sent again, and a new principal is waited for", async (world) => {
    const refusals = new Map([
      ["GetRole", [refusal(400, "Throttling", "Rate exceeded")]],
      ["PutRolePolicy", [refusal(400, "Throttling", "Rate exceeded")]],
      ["CreateRole", [refusal(400, "MalformedPolicyDocument", "Invalid principal in policy")]],
    ]);
    world.aws.intercept = ({ action }) => refusals.get(action)?.pop();
    const inlinePolicy = [{ name: "read", policy: allow("s3:GetObject") }];
    await world.create("Role", "app", { assumeRolePolicy: trust(), inlinePolicy });
    await eventually(async () => assert.ok(await world.inline("app", "read")));
    assert.deepEqual([...refusals.values()].flat(), []);
  });

  test("a backlog goes through small buckets, while drift elsewhere is repaired", async (world) => {
    await world.provision("Role", "old", { assumeRolePolicy: trust() });
    const role = await world.seedRole("busy");
    const buckets = new Buckets(2, 2);
    world.aws.intercept = ({ action, at }) =>
      action === "PutRolePolicy" && !buckets.take(action, at)
        ? refusal(400, "Throttling")
        : undefined;
    const policy = allow("s3:GetObject");
    const backlog = await world.kube.createAll(
      Array.from({ length: 30 }, (_, n) => world.manifest("RolePolicy", `p${n}`, { role, policy })),
    );
    await eventually(() => assert.ok(world.count("PutRolePolicy") > 4));
    await world.aws.call("UpdateAssumeRolePolicy", {
      RoleName: "old",
      PolicyDocument: trust("s3"),
    });
    for (const object of backlog) await world.ready(object);
    const writes = world.externalWrites();
    assert.ok(writes.includes("UpdateAssumeRolePolicy old"));
    assert.ok(
      writes.indexOf("UpdateAssumeRolePolicy old") < writes.lastIndexOf("PutRolePolicy busy"),
    );
    assert.ok(world.count("PutRolePolicy") < 120, `${world.count("PutRolePolicy")} attempts`);
  });

  test("a denial names the action that AWS named", async (world) => {
    world.aws.intercept = ({ action }) =>
      action === "CreateRole"
        ? denial("iam:TagRole", "arn:aws:iam::111111111111:role/app")
        : undefined;
    const role = await world.create("Role", "app", { assumeRolePolicy: trust() });
    await world.reports(
      role,
      "Synced=False",
      /denied iam:TagRole on arn:\S+role\/app \(for CreateRole\) because no/,
    );
  });

  test("one failed page loses none before it", async (world) => {
    world.aws.pageSize = 3;
    await world.seedRole("filler");
    await world.crowd();
    await world.settle();
    let failed = false;
    world.aws.intercept = ({ params }) => {
      if (failed || !params["Filter.member.1"] || !params.Marker) return undefined;
      failed = true;
      return refusal(503, "ServiceUnavailable");
    };
    await eventually(() => {
      const pages = world.aws.requests.filter(({ params }) => params["Filter.member.1"]);
      assert.match(pages.map(({ params }) => params.Marker ?? "0").join(""), /033/);
    });
  });

  test("with the listing failing, creates, edits, repairs and deletes go on", async (world) => {
    await world.crowd();
    world.aws.intercept = ({ action }) =>
      /^(ListRoles|GetAccount.*)$/.test(action) ? refusal(503, "ServiceUnavailable") : undefined;
    await eventually(() => assert.ok(world.count("GetRole") > 12));
    const role = await world.provision("Role", "app", {
      assumeRolePolicy: trust(),
      inlinePolicy: [],
    });
    await world.edit(role, { description: "Edited" });
    await eventually(async () => assert.equal((await world.role("app")).description, "Edited"));
    await world.putInline("app", "stray");
    await eventually(async () => assert.equal(await world.inline("app", "stray"), undefined));
    await world.remove(role);
    assert.equal(await world.role("app"), undefined);

    world.aws.intercept = () => undefined;
    await eventually(async () => {
      world.mark();
      await world.polls();
      assert.equal(world.count("GetRole"), 0);
    });
  });

  test("one Role does not list the account", async (world) => {
    await world.provision("Role", "app", { assumeRolePolicy: trust() });
    await world.polls();
    assert.deepEqual(
      [world.count("GetAccountAuthorizationDetails"), world.count("ListRoles")],
      [0, 0],
    );
  });

  test("a create whose reply is lost is found by its tags", {
    clusterName: undefined,
  }, async (world) => {
    world.aws.edit = (action, body) => (action.startsWith("Create") ? "" : body);
    await world.provision("Role", "app", { assumeRolePolicy: trust() });
    await world.provision("Policy", "app", { policy: allow("s3:GetObject") });
    assert.deepEqual(world.externalWrites(), ["CreateRole app", "CreatePolicy"]);
  });

  test("lagging reads cause no second write", async (world) => {
    world.aws.lagMs = 2500;
    const role = await world.provision("Role", "app", { assumeRolePolicy: trust() });
    await world.edit(role, { assumeRolePolicy: trust("eks") });
    await world.ready(role);
    assert.deepEqual(world.externalWrites(), ["CreateRole app", "UpdateAssumeRolePolicy app"]);
  });

  test("a document that IAM rewrites, on a later page, is left alone", async (world) => {
    world.aws.pageSize = 2;
    await world.crowd();
    const assumeRolePolicy = JSON.stringify({
      Statement: {
        Effect: "Allow",
        Action: ["sts:AssumeRole"],
        Principal: { AWS: ["111111111111"], Service: ["eks.amazonaws.com", "ec2.amazonaws.com"] },
        Condition: { Bool: { "aws:SecureTransport": true }, NumericLessThan: { "aws:Age": [60] } },
      },
    });
    const policy = document({ Effect: "Allow", Action: ["s3:Put*", "s3:Get*"], Resource: ["*"] });
    const role = await world.provision("Role", "app", {
      assumeRolePolicy,
      inlinePolicy: [{ name: "p", policy }],
    });
    await Promise.all([world.usage(role), world.event(role, "CreatedExternalResource")]);
    await world.settle();
    await world.staysUntouched();
    assert.deepEqual(world.kubeWrites(), []);
    assert.ok(world.aws.requests.some(({ params }) => params.Marker));
  });

  test("roles are read singly where listing is denied", async (world) => {
    world.aws.intercept = ({ action }) =>
      /^(ListRoles|GetAccount.*)$/.test(action) ? refusal(403, "AccessDenied") : undefined;
    await world.crowd();
    await world.provision("Role", "app", { assumeRolePolicy: trust(), inlinePolicy: [] });
    await world.provision("Policy", "app", { policy: allow("s3:GetObject") });
    await world.putInline("app", "stray");
    await eventually(async () => assert.equal(await world.inline("app", "stray"), undefined));
    assert.equal(world.count("ListRoles"), 1);
  });

  test("a listing that is damaged, or lacks boundaries, causes no write", async (world) => {
    const listing = "GetAccountAuthorizationDetails";
    await world.crowd();
    world.aws.edit = (action, body) =>
      action === listing
        ? body.replace(/<PermissionsBoundary>.*?<\/PermissionsBoundary>/, "")
        : body;
    const permissionsBoundary = await world.seedPolicy("boundary");
    await world.aws.call("CreateRole", {
      RoleName: "app",
      AssumeRolePolicyDocument: trust(),
      PermissionsBoundary: permissionsBoundary,
    });
    const forProvider = { assumeRolePolicy: trust(), permissionsBoundary };
    const role = await world.provision("Role", "app", forProvider, { externalName: "app" });
    world.aws.edit = (action, body) => (action === listing ? body.slice(0, 200) : body);
    const listed = world.count(listing);
    await eventually(() => assert.ok(world.count(listing) > listed + 6));
    await world.ready(role);
    assert.deepEqual(world.externalWrites(), ["TagRole app"]);
  });

  test("spec.budget spaces the calls", { budget: { requestsPerMinute: 300 } }, async (world) => {
    // Not from the first call, which a stall may make seem later than it was.
    const start = performance.now();
    await world.provision("Role", "app", { assumeRolePolicy: trust() });
    const times = world.aws.requests.map(({ at }) => at);
    assert.ok(times.length > 6);
    assert.ok(times[times.length - 1] - start >= (times.length - 2) * 200, `sent at ${times}`);
  });
}
