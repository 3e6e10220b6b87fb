// The same lives on this provider and on the Go baseline, which is crossplane-runtime's own
// reconciler. After each step both must look alike, but for the differences that are listed here.
import assert from "node:assert/strict";
import { after, before, it } from "node:test";
import { buildBaseline } from "../bench/grants/contenders.ts";
import { Cluster } from "../harness/cluster.ts";
import { condition, externalName, FINALIZER, PAUSED } from "../harness/objects.ts";
import { crds } from "../harness/paths.ts";
import { Program } from "../harness/program.ts";
import { POLL_MS, Provider } from "../harness/provider.ts";
import { eventually } from "../harness/wait.ts";
import { World } from "./github/world.ts";

/** Annotations that we add to every object, and the comparison leaves out. */
const OUR_ANNOTATIONS = ["frugal.crossplane.io/id", "frugal.crossplane.io/bound-to"];

const DRIFTED = {
  Drifted: ["True NotRepaired", undefined],
  UpToDate: ["False UpdateRestricted", undefined],
};

/** By step and aspect, what we show and what Go shows. docs/performance.md gives the reasons. */
const DIFFERENCES = {
  "refused update": { refused: { Drifted: ["True NotYetRepaired", undefined] } },
  observed: {
    missing: { Ready: ["False Unavailable", undefined] },
    drifted: DRIFTED,
  },
  "never updated": { drifted: DRIFTED },
  "never created": {
    missing: {
      Synced: ["False ReconcileError", "True ReconcileSuccess"],
      Ready: ["False Unavailable", undefined],
      finalizers: [undefined, FINALIZER],
    },
  },
  "refused create": { allowed: { "crossplane.io/external-create-failed": [undefined, "set"] } },
};

const KEEP = ["Observe", "Create", "Update", "LateInitialize"];

const LIVES = {
  async managed(g) {
    await g.create();
    await g.step("created", "Ready=True");
    g.set("admin");
    await g.step("drifted", "Synced=True", "write");
    g.set(undefined);
    await g.step("removed outside", "Ready=True", "write");
    await g.patch({ spec: { forProvider: { permission: "pull" } } });
    await g.step("edited", "Ready=True", "read");
    await g.delete();
    await g.step("deleted", "gone");
  },

  async imported(g) {
    g.set("pull");
    await g.create({ externalName: g.id });
    await g.step("adopted", "Ready=True", "write");
    await g.patch({ spec: { managementPolicies: KEEP } });
    await g.delete();
    await g.step("orphaned", "gone");
  },

  async found(g) {
    g.set("push");
    await g.create();
    await g.step("adopted with no external name", "Ready=True");
  },

  async observed(g) {
    await g.create({ externalName: g.id, policies: ["Observe"] });
    await g.step("missing", "Synced=False");
    g.set("push");
    await g.step("present", "Ready=True");
    g.set("admin");
    await g.shows((object) => object.status.atProvider.permission === "admin");
    await g.step("drifted", "Synced=True");
    await g.delete();
    await g.step("deleted", "gone");
  },

  async "never updated"(g) {
    await g.create({ policies: ["Observe", "Create", "Delete"] });
    await g.step("created", "Ready=True");
    g.set("admin");
    await g.shows((object) => object.status.atProvider.permission === "admin");
    await g.step("drifted", "Synced=True");
    await g.delete();
    await g.step("deleted", "gone");
  },

  async "never created"(g) {
    await g.create({ policies: ["Observe", "Update"] });
    await g.shows((object) => condition(object, "Synced"));
    await g.step("missing");
  },

  async paused(g) {
    await g.create();
    await g.step("created", "Ready=True");
    await g.patch({ metadata: { annotations: { [PAUSED]: "true" } } });
    await g.step("paused", "Synced=False");
    g.set("admin");
    await g.delete();
    await g.step("drifted and deleted");
    await g.patch({ metadata: { annotations: { [PAUSED]: null } } });
    await g.step("resumed", "gone");
  },

  async "no policies"(g) {
    await g.create({ policies: [] });
    await g.step("created", "Synced=False");
  },

  async "no config"(g) {
    await g.create({ spec: { providerConfigRef: { kind: "ClusterProviderConfig", name: "no" } } });
    await g.step("created", "Synced=False");
  },

  async "refused create"(g) {
    const fault = g.refuse({ write: true, status: 422 });
    await g.create();
    await g.step("refused", "Synced=False");
    fault.remove();
    await g.step("allowed", "Ready=True");
  },

  async "refused update"(g) {
    await g.create();
    await g.step("created", "Ready=True");
    const fault = g.refuse({ write: true, status: 422 });
    g.set("admin");
    await g.step("refused", "Synced=False");
    fault.remove();
    await g.step("allowed", "Synced=True", "write");
  },

  async "refused delete"(g) {
    await g.create();
    await g.step("created", "Ready=True");
    const fault = g.refuse({ write: true, status: 422 });
    await g.delete();
    await g.step("refused", "Synced=False");
    fault.remove();
    await g.step("allowed", "gone");
  },

  async outage(g) {
    await g.create();
    await g.step("created", "Ready=True");
    const fault = g.refuse({ status: 500 });
    await g.step("down", "Synced=False");
    fault.remove();
    await g.step("up", "Synced=True");
  },
};

/** One grant, the means to act on it, and a record of how it looked after each step. */
class Grant {
  steps = {};

  constructor(world) {
    this.world = world;
    this.team = world.org.addTeam("Platform");
    this.repository = world.org.addRepository("api");
    this.id = `${this.team.id}:api`;
  }

  async create(extras) {
    const forProvider = { teamId: `${this.team.id}`, repository: "api", permission: "push" };
    this.object = await this.world.create("TeamRepository", "grant", forProvider, extras);
  }

  patch = (patch) => this.world.kube.patch(this.object, patch);
  delete = () => this.world.kube.delete(this.object);
  shows = (test) => this.world.kube.until(this.object, test);
  refuse = (rule) => this.world.github.inject(rule);
  role = () => this.team.grants.get(this.repository);

  set(permission) {
    if (permission) this.team.grant(this.repository, permission);
    else this.team.revoke(this.repository);
  }

  /** Waits for a state such as "Ready=True" and for GitHub's role, then for stillness. */
  async step(name, state, role) {
    if (role) await eventually(() => assert.equal(this.role(), role));
    if (state === "gone") await this.world.kube.gone(this.object);
    else if (state) await this.world.reports(this.object, state);
    this.steps[name] = await eventually(async () => {
      const first = await this.#look();
      if (state !== "gone") await this.world.polls(2);
      assert.deepEqual(await this.#look(), first);
      return first;
    });
  }

  async #look() {
    const [object] = await this.world.kube.list(this.object);
    if (!object) return { object: "gone", role: this.role() };
    const { metadata, spec, status } = object;
    const annotations = Object.keys(metadata.annotations ?? {});
    const conditions = (status?.conditions ?? []).map((each) => {
      const stale = each.observedGeneration === metadata.generation ? "" : " (stale)";
      return [each.type, `${each.status} ${each.reason}${stale}`];
    });
    return {
      ...Object.fromEntries(conditions),
      ...Object.fromEntries(
        annotations.filter((key) => !OUR_ANNOTATIONS.includes(key)).map((key) => [key, "set"]),
      ),
      externalName: externalName(object),
      finalizers: metadata.finalizers?.join(),
      forProvider: JSON.stringify(spec.forProvider, Object.keys(spec.forProvider).sort()),
      observed: status?.atProvider?.id && `${status.atProvider.id} ${status.atProvider.permission}`,
      role: this.role(),
    };
  }
}

/** Leads every life at once, and returns the steps of each, or its error. */
async function live(cluster, provider) {
  const lives = Object.entries(LIVES).map(async ([name, life]) => {
    const world = await World.start({ cluster, provider });
    const grant = new Grant(world);
    try {
      await world.run(() => life(grant));
      return [name, grant.steps];
    } catch (error) {
      return [name, error];
    }
  });
  return Object.fromEntries(await Promise.all(lives));
}

const clusters = [];
let ours = {};
let theirs = {};

before(async () => {
  const baseline = buildBaseline();
  const flags = [`--poll=${POLL_MS}ms`, "--stock-finalizer", "--creation-grace-period=1s"];
  const starts = [
    (cluster) => Provider.start(cluster),
    (cluster) => new Program(baseline, flags, { KUBECONFIG: cluster.providerKubeconfig }),
  ];
  [ours, theirs] = await Promise.all(
    starts.map(async (start) => {
      const cluster = await Cluster.start({ crds: crds("github", ["teamrepositories"]) });
      clusters.push(cluster);
      const provider = await start(cluster);
      return live(cluster, provider).finally(() => provider.stop());
    }),
  );
});

after(() => Promise.all(clusters.map((cluster) => cluster.stop())));

for (const life of Object.keys(LIVES)) {
  it(`behaves as crossplane-runtime does: ${life}`, () => {
    for (const steps of [ours[life], theirs[life]]) if (steps instanceof Error) throw steps;
    const found = {};
    for (const [step, our] of Object.entries(ours[life])) {
      const their = theirs[life][step];
      for (const aspect of Object.keys({ ...our, ...their })) {
        if (our[aspect] === their[aspect]) continue;
        found[step] = { ...found[step], [aspect]: [our[aspect], their[aspect]] };
      }
    }
    assert.deepEqual(found, DIFFERENCES[life] ?? {});
  });
}
