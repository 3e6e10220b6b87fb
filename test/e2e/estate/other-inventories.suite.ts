import assert from "node:assert/strict";
import { type tests, worker } from "../collection/support.ts";
import { allow, type Declare, owner, trust } from "../iam/world.ts";
import { finds, REMOVE, shown } from "./support.ts";

export function iamInventory(test: Declare): void {
  test("removes policies and groups that were added by hand", async (w) => {
    const [listed, extra] = [await w.seedPolicy("listed"), await w.seedPolicy("extra")];
    const inlinePolicy = [{ name: "own", policy: allow("s3:GetObject") }];
    await w.provision("Role", "web", {
      assumeRolePolicy: trust(),
      managedPolicyArns: [listed],
      inlinePolicy,
    });
    await w.provision("Role", "open", { assumeRolePolicy: trust() });
    await w.provision("RolePolicy", "logs", { role: "open", policy: allow("logs:Get*") });
    await w.aws.call("CreateUser", { UserName: "ann" });
    for (const GroupName of ["staff", "admins"]) await w.aws.call("CreateGroup", { GroupName });
    await w.provision("UserGroupMembership", "ann", { user: "ann", groups: ["staff"] });
    const kinds = ["Role", "RolePolicy", "RolePolicyAttachment", "UserGroupMembership"];
    const inventory = await w.provision("Inventory", "all", { kinds });
    await finds(w, inventory, []);

    await w.seedRole("neighbour", owner("another-namespace", "neighbour"));
    await w.seedRole("abroad", owner("default", "abroad", "another-cluster"));
    for (const RoleName of ["open", "neighbour", "abroad"])
      await w.aws.call("AttachRolePolicy", { RoleName, PolicyArn: extra });
    await w.putInline("open", "backdoor");
    await w.aws.call("AddUserToGroup", { UserName: "ann", GroupName: "admins" });
    const roles = ["Role neighbour"];
    await finds(w, inventory, [
      ...roles,
      `RolePolicyAttachment open/${extra}`,
      `RolePolicyAttachment neighbour/${extra}`,
      "RolePolicy open:backdoor",
      "UserGroupMembership ann/admins",
    ]);
    assert.equal((await shown(w, inventory)).declaredElsewhere, 2);

    await w.edit(inventory, REMOVE);
    await finds(w, inventory, roles);
    assert.deepEqual(
      await Promise.all(["web", "open", "neighbour", "abroad"].map((role) => w.attached(role))),
      [[listed], [], [], [extra]],
    );
    assert.deepEqual(await w.read("ListRolePolicies", { RoleName: "open" }, "member"), ["logs"]);
    assert.deepEqual(await w.read("ListGroupsForUser", { UserName: "ann" }, "GroupName"), [
      "staff",
    ]);
  });

  test("under guardrails, sees only its namespace's roles", async (w) => {
    const [imposed, extra] = [await w.seedPolicy("imposed"), await w.seedPolicy("extra")];
    await w.reconfigure({ guardrails: { defaultManagedPolicyArns: [imposed] } });
    await w.seedRole("own", owner(w.name, "own"));
    await w.seedRole("platform");
    const inventory = await w.provision("Inventory", "all", REMOVE);
    for (const RoleName of ["own", "platform"]) {
      for (const PolicyArn of [imposed, extra])
        await w.aws.call("AttachRolePolicy", { RoleName, PolicyArn });
    }
    await w.event(inventory, "RemovedUndeclared");
    await finds(w, inventory, []);
    assert.deepEqual(
      [await w.attached("own"), await w.attached("platform")],
      [[imposed], [extra, imposed]],
    );
    assert.doesNotMatch(JSON.stringify(await shown(w, inventory)), /platform/);
  });
}

export function itemInventory(test: ReturnType<typeof tests>): void {
  test.rest("reports an item, and never removes one", {}, async (t) => {
    await t.provision("Item", "declared", worker({ name: "declared", size: 1 }));
    const inventory = await t.provision("Inventory", "all", REMOVE);
    await finds(t, inventory, []);
    const { id } = t.api.add({ name: "by hand", size: 1 });
    await finds(t, inventory, [`Item ${id}`]);
    await t.settle();
    await t.staysUntouched();
    assert.equal(t.api.items.size, 2);
    await t.edit(inventory, { collections: ["wrokers"] });
    await t.reports(inventory, "Synced=False", /wrokers/);
  });
}
