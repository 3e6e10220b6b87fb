// An account full of roles, each with an inline policy and an attachment, and what it costs at rest.

import assert from "node:assert/strict";
import type { KubeObject } from "../../harness/objects.ts";
import { measureRest, type RestCost, untilQuiet } from "../../harness/rest.ts";
import { eventually, mapConcurrently } from "../../harness/wait.ts";
import { allow, owner, tagParams, trust, type World } from "./world.ts";

/** Returns the roles' names. They are tagged as this world's, so adopting them writes nothing. */
export async function seedFleet(world: World, size: number): Promise<string[]> {
  const PolicyArn = await world.seedPolicy("shared");
  const names = Array.from({ length: size }, (_, index) => `role-${index}`);
  return mapConcurrently(names, 4, async (RoleName) => {
    await world.seedRole(RoleName, owner(world.name, RoleName));
    await world.putInline(RoleName, RoleName);
    await world.aws.call("AttachRolePolicy", { RoleName, PolicyArn });
    return RoleName;
  });
}

/** The three objects of each role. */
export function fleetManifests(world: World, names: string[]): KubeObject[] {
  return names.flatMap((role) => [
    world.manifest("Role", role, { assumeRolePolicy: trust() }),
    world.manifest("RolePolicy", role, { role, policy: allow("s3:GetObject") }),
    world.manifest("RolePolicyAttachment", role, { role, policyArn: world.policyArn("shared") }),
  ]);
}

/** Makes the objects of each role, and waits until all are Ready. */
export function adoptFleet(world: World, names: string[]): Promise<void> {
  return adopt(world, fleetManifests(world, names));
}

/** Makes groups with an attachment each, and users that are each in one, and adopts them all. */
export async function adoptPeople(world: World, users: number, groups: number): Promise<void> {
  const policyArn = world.policyArn("shared");
  const manifests: KubeObject[] = [];
  for (let index = 0; index < users; index++) {
    const [user, group] = [`user-${index}`, `group-${index % groups}`];
    if (index < groups) {
      await world.aws.call("CreateGroup", { GroupName: group });
      await world.aws.call("AttachGroupPolicy", { GroupName: group, PolicyArn: policyArn });
      manifests.push(
        world.manifest("Group", group, {}, { externalName: group }),
        world.manifest("GroupPolicyAttachment", group, { group, policyArn }),
      );
    }
    await world.aws.call("CreateUser", { UserName: user, ...tagParams(owner(world.name, user)) });
    await world.aws.call("AddUserToGroup", { UserName: user, GroupName: group });
    manifests.push(
      world.manifest("User", user, {}),
      world.manifest("UserGroupMembership", user, { user, groups: [group] }),
    );
  }
  await adopt(world, manifests);
}

async function adopt(world: World, manifests: KubeObject[]): Promise<void> {
  const ready = async (): Promise<number> =>
    (await world.stage.provider.metrics()).sum("crossplane_managed_resource_ready");
  const before = await ready();
  await world.kube.createAll(manifests);
  await eventually(async () => assert.equal(await ready(), before + manifests.length));
  await untilQuiet(world.stage.cluster);
}

/** The world must have the stage to itself. */
export function costAtRest(world: World, polls: number): Promise<RestCost> {
  const { cluster, provider } = world.stage;
  const collections = { iam_role_details: 1, iam_role_summaries: 1 };
  return measureRest({ cluster, provider, collections, requests: () => world.aws.requests }, polls);
}
