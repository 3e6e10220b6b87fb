// Inventories, policies and drift, in all three API groups on one cluster and one provider.
import { after, describe } from "node:test";
import { Moto } from "../aws/moto.ts";
import { crds } from "../harness/paths.ts";
import { freePort } from "../harness/program.ts";
import { Stage } from "../harness/stage.ts";
import { tests } from "./collection/support.ts";
import { drift } from "./estate/drift.suite.ts";
import { githubInventory } from "./estate/github-inventory.suite.ts";
import { iamInventory, itemInventory } from "./estate/other-inventories.suite.ts";
import { policies } from "./estate/policy.suite.ts";
import { worldTests } from "./github/world.ts";
import { worldTests as iamTests } from "./iam/world.ts";

const address = `127.0.0.1:${await freePort()}`;
const moto = Moto.start();
const stage = new Stage({
  crds: [
    ...crds("github", [
      ...["inventories", "repositorypolicies", "repositories", "teams", "teamrepositories"],
      ...[
        "teammemberships",
        "memberships",
        "members",
        "repositorycollaboratorsets",
        "environments",
      ],
    ]),
    ...crds("iam", ["inventories", "roles", "rolepolicies", "usergroupmemberships"]),
    ...crds("collection", ["inventories", "items"]),
  ],
  flags: { "github-webhook-bind-address": address },
});
after(async () => (await moto).stop("SIGKILL"));

describe("the whole estate", { concurrency: 6 }, () => {
  githubInventory(worldTests(stage, "Inventory"), address);
  iamInventory(iamTests(stage, moto, "Inventory of IAM"));
  itemInventory(tests(stage, "Inventory of items"));
  policies(worldTests(stage, "RepositoryPolicy"));
  drift(worldTests(stage, "drift"));
});
