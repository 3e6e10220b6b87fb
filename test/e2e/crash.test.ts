// A crash before and after every write of create, update and delete, for each API. A first object
// of each kind shows which writes there are; see crash/gate.ts for how one kill serves them all.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { Cluster } from "../harness/cluster.ts";
import { externalName, FINALIZER, isReady } from "../harness/objects.ts";
import { Provider } from "../harness/provider.ts";
import { eventually, PATIENCE_MS } from "../harness/wait.ts";
import { Gates, History } from "./crash/gate.ts";
import { type Api, configure, manifestOf, sampleCrds, startEveryApi } from "./every-api.ts";

const KINDS = ["Repository", "TeamRepository", "Role", "Item"];
/** "abandon" is a create whose object is deleted while the provider is down. */
const OPERATIONS = ["create", "abandon", "update", "delete"];

function kubernetesWrite(method, path) {
  if (method === "GET" || path.includes("/events")) return undefined;
  if (path.includes("/providerconfigusages")) return `${method} usage`;
  return `${method} ${path.includes("/status") ? "status" : "object"}`;
}

function externalWrite(method, path, body) {
  const action = body.match(/(?:^|&)Action=(\w+)/)?.[1] ?? method;
  return /^(Get|List)/i.test(action) || path.endsWith("/graphql") ? undefined : `API ${action}`;
}

const gates = new Gates();
const kinds = [];
const trials = [];
let cluster: Cluster;
let provider: Provider;
let startProvider: () => Promise<Provider>;
let apis: Api[];
let objects = 0;

const valuesOf = ({ sample, object }) => sample.read(object.metadata.name);
const exists = ({ operation }) => operation === "create" || operation === "update";

/** Takes a new object up to `operation`, and begins that with a crash at `point` in store. */
async function begin({ sample, config }, operation, point?) {
  const { kube } = cluster;
  const name = `object-${++objects}`;
  const object = manifestOf(sample, name, config);
  const history = new History(point);
  const creating = operation === "create" || operation === "abandon";
  if (creating) gates.histories.set(name, history);
  const { uid } = (await kube.create(object)).metadata;
  if (!creating) {
    await kube.until(object, isReady);
    await hasUsage(object, uid);
    gates.histories.set(name, history);
  }
  if (operation === "update") {
    await kube.patch(object, { spec: { forProvider: sample.forProvider(name, sample.values[1]) } });
  }
  if (operation === "delete") await kube.delete(object);
  return { sample, operation, object, uid, history };
}

function hasUsage({ apiVersion }, name) {
  const metadata = { name, namespace: "default" };
  return cluster.kube.until({ apiVersion, kind: "ProviderConfigUsage", metadata }, () => true);
}

/** Waits until the object's operation is complete, inside the cluster and outside. */
async function finish(trial) {
  const { sample, operation, object, uid } = trial;
  if (!exists(trial)) {
    await cluster.kube.gone(object);
    return assert.deepEqual(await valuesOf(trial), [], "leaked");
  }
  await cluster.kube.untilAll([object], isReady, 2 * PATIENCE_MS);
  const value = sample.values[operation === "update" ? 1 : 0];
  await eventually(async () => assert.deepEqual(await valuesOf(trial), [value]));
  const ready = await cluster.kube.get(object);
  assert.deepEqual(ready.metadata.finalizers, [FINALIZER]);
  assert.ok(externalName(ready));
  await hasUsage(object, uid);
}

/** Brings one object to each crash point of an operation. */
async function prepareCrashes(kind, operation) {
  const pilot = await begin(kind, operation === "abandon" ? "create" : operation);
  await finish(pilot);
  await eventually(() => assert.equal(pilot.history.inFlight, 0));
  const points = pilot.history.writes.flatMap((write) =>
    ["before", "after"].map((when) => ({ write, when })),
  );
  const begun = await Promise.all(points.map((point) => begin(kind, operation, point)));
  trials.push(pilot, ...begun);
  // A further status write may or may not be needed, depending on what a read shows in time.
  await eventually(async () => {
    for (const { history, object } of begun.filter(({ history }) => !history.crashed)) {
      assert.match(history.point.write, /status #[2-9]/, `${object.kind} never came to this write`);
      assert.ok(isReady(await cluster.kube.get(object)));
    }
  });
}

before(async () => {
  [cluster, apis] = await Promise.all([
    Cluster.start({ crds: sampleCrds("teams") }),
    startEveryApi(),
  ]);
  const ca = readFileSync(cluster.caFile);
  const server = await gates.guard({ origin: cluster.url, ca, classify: kubernetesWrite });
  const env = { KUBECONFIG: join(cluster.folder, "gated.kubeconfig") };
  const kubeconfig = readFileSync(cluster.providerKubeconfig, "utf8");
  writeFileSync(env.KUBECONFIG, kubeconfig.replace(cluster.url, server));
  for (const api of apis) {
    const origin = await gates.guard({ ...api, classify: externalWrite });
    const spec = { deletionLimit: { count: 100 } };
    const config = await configure(cluster.kube, api, { name: "default", origin, spec });
    kinds.push(...api.samples.map((sample) => ({ sample, config })));
  }

  startProvider = () => Provider.start(cluster, { env, flags: { poll: "5s" } });
  provider = await startProvider();
});

after(async () => {
  await provider?.stop("SIGKILL");
  gates.stop();
  await Promise.all([cluster.stop(), ...apis.map((api) => api.stop())]);
});

describe("before a crash", { concurrency: true }, () => {
  it("an object comes to each write", async () => {
    await Promise.all(kinds.flatMap((kind) => OPERATIONS.map((op) => prepareCrashes(kind, op))));
  });
});

describe("after a crash", { concurrency: true }, () => {
  before(async () => {
    await provider.stop("SIGKILL");
    for (const trial of trials) {
      if (trial.operation === "abandon") await cluster.kube.delete(trial.object);
      trial.afterwards = new History();
      gates.histories.set(trial.object.metadata.name, trial.afterwards);
    }
    provider = await startProvider();
  });

  for (const kind of KINDS) {
    for (const operation of OPERATIONS) {
      it(`${kind}: ${operation} converges, and each external write is made once`, async (t) => {
        const own = trials.filter((x) => x.sample.kind === kind && x.operation === operation);
        const crashed = own.filter(({ history }) => history.crashed);
        const writes = new Set(crashed.map(({ history }) => history.point.write));
        t.diagnostic(`${crashed.length} crashes, around: ${[...writes].join(", ")}`);
        assert.ok([...writes].some((write) => write.startsWith("API")));

        for (const trial of own) {
          const { history, afterwards } = trial;
          const where = `${trial.object.metadata.name}, ${JSON.stringify(history.point)}`;
          await finish(trial).catch((cause) => assert.fail(`${where}: ${cause.message}`));
          const sent = [...history.writes, ...afterwards.writes].filter((w) => w.startsWith("API"));
          const [deletes, others] = [true, false].map(
            (wanted) => sent.filter((write) => /delete/i.test(write) === wanted).length,
          );
          const expected = { delete: [1, 0], abandon: [others, Math.min(others, 1)] }[operation];
          assert.deepEqual([deletes, others], expected ?? [0, 1], `${where}: ${sent}`);
        }
      });
    }
  }
});
