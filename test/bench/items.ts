// How many list requests it takes to create, and to delete, 100 and 1,000 Items at 100 a page.
import { RestTenant } from "../collection/tenants.ts";
import { Cluster } from "../harness/cluster.ts";
import { isReady } from "../harness/objects.ts";
import { crds } from "../harness/paths.ts";
import { Provider } from "../harness/provider.ts";
import type { Stage } from "../harness/stage.ts";
import { eventually, mapConcurrently } from "../harness/wait.ts";

const cluster = await Cluster.start({ crds: crds("collection") });
const provider = await Provider.start(cluster, { flags: { poll: "10m" } });
for (const count of [100, 1000]) {
  const config = { deletionLimit: { count } };
  const t = await RestTenant.start({ cluster, provider } as Stage, {
    paging: "Link",
    pageSize: 100,
    config,
  });
  const measure = async (verb: string, work: () => Promise<unknown>): Promise<void> => {
    const began = Date.now();
    t.mark();
    await work();
    const lists = t.api.calls.filter(
      ({ method, path }) => method === "GET" && path === "/v1/workers",
    ).length;
    console.log(
      `${verb} ${count}: ${lists} list requests of ${t.api.calls.length}, ${Date.now() - began} ms`,
    );
  };
  const items = Array.from({ length: count }, (_, n) =>
    t.manifest("Item", `w${n}`, { collection: "workers", fields: { name: `w${n}` } }),
  );
  await measure("create", async () => t.kube.untilAll(await t.kube.createAll(items), isReady));
  await measure("delete", async () => {
    await mapConcurrently(items, 8, (item) => t.kube.delete(item));
    await eventually(async () => {
      if (t.api.items.size > 0 || (await t.kube.list(t.manifest("Item", "", {}))).length > 0)
        throw new Error("Some are left");
    });
  });
  await t.close();
}
await provider.stop();
await cluster.stop();
