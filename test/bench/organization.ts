// What a poll costs for 1,000 repositories, 100 teams, 5,000 grants, 2,900 team memberships and
// 1,000 branch protections, and what an Inventory and a policy add to that.
// Run it with: ./dev run node test/bench/organization.ts
import assert from "node:assert/strict";
import { it } from "node:test";
import { connectWebhooks } from "../e2e/github/webhooks.ts";
import { NO_POLLS, World } from "../e2e/github/world.ts";
import { costAtRest, PLURALS, pollCost } from "../e2e/github-organization/large.ts";
import { crds } from "../harness/paths.ts";
import { freePort } from "../harness/program.ts";
import { untilQuiet } from "../harness/rest.ts";
import { Stage } from "../harness/stage.ts";
import { reportDelays } from "./delays.ts";
import { residentMiB } from "./grants/process.ts";

const address = `127.0.0.1:${await freePort()}`;
const stage = new Stage({
  crds: crds("github", [...PLURALS, "inventories", "repositorypolicies"]),
  flags: { "max-reconcile-rate": 1000, "github-webhook-bind-address": address },
});
const KINDS = ["Repository", "Team", "TeamRepository", "TeamMembership", "BranchProtection"];

it("10,000 resources take at most 170 requests a poll", async (context) => {
  const world = await World.start(stage, { ...NO_POLLS, simulator: { validate: false } });
  context.after(() => world.github.stop());
  await connectWebhooks(world, address);
  const cost = await pollCost(world, { teams: 100, polls: 6, interval: "10s" });
  context.diagnostic(JSON.stringify(cost));
  assert.ok(cost.requests <= 170, `${cost.requests} requests a poll`);
  assert.deepEqual([cost.externalWrites, cost.kubeWrites, cost.reconciles], [0, 0, 0]);

  const peakMiB = residentMiB(stage.provider, "VmHWM");
  const start = performance.now();
  const inventory = await world.provision("Inventory", "all", { kinds: KINDS });
  const settings = { hasWiki: true, allowAutoMerge: false };
  await world.provision("RepositoryPolicy", "all", { settings, action: "Enforce" });
  const secondsToReady = (performance.now() - start) / 1000;
  assert.equal(inventory.status.atProvider.undeclared, 0);
  await untilQuiet(stage.cluster);
  const watched = await costAtRest(world, 100, 6);
  context.diagnostic(
    JSON.stringify({
      ...watched,
      secondsToReady,
      peakMiB: [peakMiB, residentMiB(stage.provider, "VmHWM")],
    }),
  );
  assert.ok(watched.requests <= 1.1 * cost.requests, `${watched.requests} requests a poll`);
  assert.deepEqual([watched.externalWrites, watched.kubeWrites, watched.reconciles], [0, 0, 0]);

  await world.reconfigure({ pollInterval: "1h" });
  await untilQuiet(stage.cluster);
  await world.idle(20_000); // Until the new interval has been taken up.
  const delays: number[] = [];
  for (let strays = 1; strays <= 20; strays++) {
    const made = performance.now();
    const repository = world.org.repository("repo-999");
    if (repository) world.org.team(`team-${strays}`)?.grant(repository, "admin");
    await world.kube.until(inventory, ({ status }) => status.atProvider.undeclared === strays);
    delays.push(performance.now() - made);
  }
  reportDelays(delays, {});
});
