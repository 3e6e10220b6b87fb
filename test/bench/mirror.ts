// From a push to its child with webhooks and --poll=1h, and the time to fill Mirrors of two sizes.
import { RestTenant } from "../collection/tenants.ts";
import { configMaps, field, sums } from "../e2e/collection/support.ts";
import { createMirror, openPull } from "../e2e/github/pulls.ts";
import { connectWebhooks } from "../e2e/github/webhooks.ts";
import { World } from "../e2e/github/world.ts";
import { Cluster } from "../harness/cluster.ts";
import { crds } from "../harness/paths.ts";
import { freePort } from "../harness/program.ts";
import { Provider } from "../harness/provider.ts";
import { untilQuiet } from "../harness/rest.ts";
import type { Stage } from "../harness/stage.ts";
import { reportDelays } from "./delays.ts";

const address = `127.0.0.1:${await freePort()}`;
const cluster = await Cluster.start({
  crds: [...crds("collection", ["mirrors"]), ...crds("github", [])],
});
const provider = await Provider.start(cluster, {
  flags: { poll: "1h", "github-webhook-bind-address": address },
});
const stage = { cluster, provider } as Stage;

const w = await World.start(stage);
await w.run(async () => {
  await connectWebhooks(w, address);
  const template = {
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name: field("number") },
    data: { sha: field("sha") },
  };
  const repositories = Array.from({ length: 50 }, (_, n) => w.org.addRepository(`r${n}`));
  const pulls = repositories.map((repository) => openPull(repository, "change"));
  for (const { name } of repositories) {
    await w.ready(
      await createMirror(w, name, {
        from: { group: "github", kind: "PullRequest", repository: name },
        template,
      }),
    );
  }
  await untilQuiet(cluster);
  w.mark();
  const times: number[] = [];
  for (const [n, { git }] of repositories.entries()) {
    const began = performance.now();
    const { sha } = git.writeFile("a", "b", { branch: "change" });
    const child = { ...template, metadata: { name: `${pulls[n]?.id}`, namespace: w.name } };
    await w.kube.until(child, ({ data }) => data.sha === sha);
    times.push(performance.now() - began);
  }
  reportDelays(times, { "requests per push": w.externalRequests().length / times.length });
});

for (const count of [1000, 10_000]) {
  const t = await RestTenant.start(stage, { config: { pollInterval: "1s" } });
  for (let n = 0; n < count; n++) t.api.add({ name: `w${n}`, size: 1 });
  const began = performance.now();
  await sums(t, await t.create("Mirror", "all", configMaps({ maxChildren: count })), {
    ready: count,
  });
  const seconds = ((performance.now() - began) / 1000).toFixed(1);
  await untilQuiet(cluster);
  t.mark();
  await t.polls(5);
  console.log(
    `${count} children: filled in ${seconds} s, then ${t.kubeWrites().length} writes in ${t.api.calls.length} polls`,
  );
  await t.close();
}
await provider.stop();
await cluster.stop();
