// What earlier releases stored must open whole.
import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { after, before, describe, it } from "node:test";
import { grantChildren } from "../e2e/collection/support.ts";
import { condition, externalName, isReady } from "../harness/objects.ts";
import { crds, load } from "../harness/paths.ts";
import { Stage } from "../harness/stage.ts";
import { eventually } from "../harness/wait.ts";
import { GROUPS, Outside } from "./outside.ts";

const CRDS = GROUPS.flatMap((group) => crds(group));
const PLURALS = new Map(CRDS.flatMap(load).map(({ spec }) => [spec.names.kind, spec.names.plural]));
const idOf = (object) => object.metadata.annotations?.["frugal.crossplane.io/id"];

/** The API server would give an object a new UID, and drop its status and deletion time. */
async function store(cluster, object) {
  const { apiVersion, kind, metadata } = object;
  const folder = kind === "Secret" ? "secrets" : `${apiVersion.split("/")[0]}/${PLURALS.get(kind)}`;
  const [key, value] = [
    join("/registry", folder, metadata.namespace ?? "", metadata.name),
    JSON.stringify(object),
  ].map((text) => Buffer.from(text).toString("base64"));
  const body = JSON.stringify({ key, value });
  assert.ok((await fetch(`${cluster.etcd}/v3/kv/put`, { method: "POST", body })).ok);
}

for (const file of globSync(join(import.meta.dirname, "version-*.json"))) {
  describe(basename(file, ".json"), () => {
    const stage = new Stage({ crds: CRDS });
    let [outside, objects, kube] = [];
    const managedIn = (...namespaces) =>
      objects.filter(({ spec, metadata }) => spec && namespaces.includes(metadata.namespace));
    const writes = () => outside.writes.filter(({ method }) => method !== "GET");
    const isMidCreate = ({ spec, metadata }) => spec && metadata.namespace === "mid-create";

    before(async () => {
      ({ kube } = stage.cluster);
      outside = await Outside.start();
      objects = await outside.replay(JSON.parse(readFileSync(file, "utf8")));
      await stage.provider.stop();
      await grantChildren(stage);
      await kube.create(outside.credentials);
      for (const name of new Set(objects.flatMap(({ metadata }) => metadata.namespace ?? []))) {
        await kube.create({ apiVersion: "v1", kind: "Namespace", metadata: { name } });
      }
      for (const object of objects.filter((each) => !isMidCreate(each))) {
        await store(stage.cluster, object);
      }
      await stage.startProvider();
    });
    after(() => outside.stop());

    it("settled and renamed objects keep their resources, with no external write", async () => {
      const annotations = { "crossplane.io/reconcile-requested-at": "upgraded" };
      for (const stored of managedIn("settled", "renamed")) {
        await kube.patch(stored, { metadata: { annotations } });
        const now = await kube.until(stored, ({ status }) => status.lastHandledReconcileAt);
        assert.ok(isReady(now), JSON.stringify(now.status.conditions));
        assert.deepEqual(
          [idOf(now), externalName(now), now.status.conditions.length],
          [idOf(stored), externalName(stored), stored.status.conditions.length],
        );
      }
      assert.deepEqual(writes(), []);
    });

    it("a Mirror runs no finished Job again", async () => {
      const mirror = objects.find(({ kind }) => kind === "Mirror");
      const items = [...mirror.spec.forProvider.items, { name: "job-3", size: 3 }];
      await kube.patch(mirror, { spec: { forProvider: { items } } });
      const { status } = await kube.until(mirror, (now) => now.status.atProvider.desired === 3);
      assert.equal(status.atProvider.succeeded, 2);
      await eventually(async () => {
        const jobs = await kube.list({ ...mirror, apiVersion: "batch/v1", kind: "Job" });
        assert.deepEqual(
          jobs.map(({ metadata }) => metadata.name),
          ["job-3"],
        );
      });
    });

    it("held deletions stay held until they are approved", async () => {
      const held = managedIn("held").filter(({ metadata }) => metadata.deletionTimestamp);
      for (const object of held) {
        assert.match(condition(await kube.get(object), "Synced").message, /^deletion is held/);
      }
      assert.deepEqual(writes(), []);
      const annotations = { "frugal.crossplane.io/approve-deletions-until": new Date() };
      for (const config of objects.filter(({ metadata }) => !metadata.namespace)) {
        if (config.metadata.name === "held")
          await kube.patch(config, { metadata: { annotations } });
      }
      for (const object of held) await kube.gone(object);
      assert.deepEqual(
        [
          outside.github.org.repository("held"),
          outside.rest.named("held"),
          await outside.aws.call("GetRole", { RoleName: "held" }),
        ],
        [undefined, undefined, undefined],
      );
    });

    it("interrupted creates are finished, and nothing is made twice", async () => {
      const made = () => [
        outside.github.state.lastId,
        outside.rest.items.size,
        outside.aws.requests.filter(({ action }) => action.startsWith("Create")).length,
      ];
      const earlier = made();
      for (const object of objects.filter(isMidCreate)) await store(stage.cluster, object);
      for (const object of objects.filter(isMidCreate)) await kube.until(object, isReady);
      assert.deepEqual(made(), earlier);
    });
  });
}
