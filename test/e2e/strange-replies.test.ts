// No reply ends the process or takes more than the stated memory. FRUGAL_MANGLED sets how many
// replies of each API are spoilt, and FRUGAL_FIRST_SEED how.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, describe, it } from "node:test";
import { gzipSync } from "node:zlib";
import { Moto } from "../aws/moto.ts";
import { RestTenant } from "../collection/tenants.ts";
import { Mangler } from "../harness/mangler.ts";
import { crds } from "../harness/paths.ts";
import { Stage } from "../harness/stage.ts";
import { eventually } from "../harness/wait.ts";
import { configMaps, tests, worker } from "./collection/support.ts";
import { ROWS as CORE } from "./github/kinds.suite.ts";
import { credentialsFor, worldTests } from "./github/world.ts";
import { ALL_ROWS, subjectsOf } from "./github-organization/rows.suite.ts";
import { SUBJECTS } from "./iam/kinds.suite.ts";
import { worldTests as iamTests } from "./iam/world.ts";

const MANGLED = Number(process.env.FRUGAL_MANGLED ?? 300);
const SEED = Number(process.env.FRUGAL_FIRST_SEED ?? 1);

/** Keeps every kind reading, creating and updating through the mangler. */
async function endure(tenant, mangler, subjects) {
  const objects = [];
  for (const { kind, forProvider } of subjects)
    objects.push(await tenant.create(kind, kind.toLowerCase(), forProvider));
  mangler.rate = 0.3;
  for (let round = 0; mangler.mangled < MANGLED; round++) {
    for (const [index, object] of objects.entries()) {
      const { forProvider, edit } = subjects[index];
      const annotations = { "crossplane.io/reconcile-requested-at": `${round}` };
      await tenant.kube.patch(object, {
        metadata: { annotations },
        spec: { forProvider: round % 2 ? edit : forProvider },
      });
    }
    await tenant.idle(100);
  }
  mangler.rate = 0;
  assert.equal(await tenant.stage.provider.probe("/healthz"), 200);
}

describe("replies with wrong types and missing fields", { concurrency: true }, () => {
  const stage = new Stage({
    crds: ["github", "iam", "collection"].flatMap((group) => crds(group)),
  });
  const moto = Promise.withResolvers();
  before(() => moto.resolve(Moto.start()));
  const manglers = [];
  const mangle = async (url) => {
    manglers.push(await Mangler.start(new URL(url).origin, SEED));
    return manglers.at(-1);
  };
  after(async () => {
    for (const mangler of manglers) mangler.stop();
    await (await moto.promise).stop();
  });

  worldTests(stage, "GitHub")("ends nothing", async (w, t) => {
    const mangler = await mangle(w.github.url);
    await w.setCredentials(credentialsFor(w.github, { base_url: mangler.origin }));
    const subjects = await subjectsOf(w, Object.keys(ALL_ROWS), t);
    const parent = w.org.addTeam("Parent", { privacy: "closed" });

    subjects.push(
      {
        kind: "Repository",
        ...CORE.Repository(w.org),
        forProvider: { name: "other", description: "Ours" },
      },
      {
        kind: "Team",
        forProvider: { name: "Child", parentTeamId: "parent" },
        edit: { parentTeamId: "" },
      },
      {
        kind: "TeamRepository",
        forProvider: { teamId: `${parent.id}`, repository: "api", permission: "push" },
        edit: { permission: "pull" },
      },
      {
        kind: "TeamMembership",
        forProvider: { teamId: "platform", username: "alice", role: "member" },
        edit: { role: "maintainer" },
      },
    );
    await endure(w, mangler, subjects);
    // What is made of a spoilt reply need not fit GitHub's description.
    await w.close();
    w.github.violations.length = 0;
  });

  worldTests(stage, "GitHub")("a ruleset whose checks are not a list fails alone", async (w) => {
    const rules = [{ type: "required_status_checks", parameters: { required_status_checks: 7 } }];
    const { id } = w.org.rulesets.add({ name: "Main", rules });
    const forProvider = {
      name: "Main",
      target: "branch",
      enforcement: "active",
      rules: [{ deletion: true }],
    };
    await w.reports(
      await w.create("OrganizationRuleset", "main", forProvider, { externalName: `${id}` }),
      "Synced=False",
    );
    await w.provision("Team", "core", { name: "Core" });
    await w.close();
    w.github.violations.length = 0;
  });

  iamTests(
    stage,
    moto.promise,
    "IAM",
  )("ends nothing", async (w) => {
    const mangler = await mangle(w.aws.url);
    await w.reconfigure({ endpoint: mangler.origin });
    const subjects = [];
    // Several rows seed the same things.
    const call = w.aws.call.bind(w.aws);
    w.aws.call = (...args) =>
      call(...args).catch((error) => assert.match(error.message, /EntityAlreadyExists/));
    for (const make of Object.values(SUBJECTS)) subjects.push(await make(w));
    await endure(w, mangler, subjects);
  });

  tests(stage, "a REST API").rest("ends nothing", {}, async (t) => {
    const mangler = await mangle(t.api.url);
    await t.reconfigure({ http: { baseURL: `${mangler.origin}/v1` } });
    for (const name of ["a", "b", "c"]) t.api.add({ name, size: 1 });
    const fields = { name: "blue", size: 3, limits: { cpu: 1 }, rules: [{ port: 80 }] };
    await endure(t, mangler, [
      { kind: "Item", forProvider: worker(fields), edit: { fields: { limits: { cpu: 2 } } } },
      { kind: "Mirror", forProvider: configMaps(), edit: {} },
    ]);
  });
});

describe("memory", () => {
  const stage = new Stage({ crds: crds("collection") });
  const { rest } = tests(stage, "a listing");
  const mebibytes = (field) =>
    Number(
      readFileSync(`/proc/${stage.provider.pid}/status`, "utf8").match(`${field}:\\s+(\\d+)`)[1],
    ) / 1024;

  const page = (count, make) =>
    JSON.stringify({ data: Array.from({ length: count }, (_, index) => make(index)) });
  const refused = {
    "a million small items": [() => page(1e6, (id) => ({ id })), /more than/],
    "a million zeros": [
      () => page(9e5, (index) => (index ? 0 : { id: 1 })),
      /more than 100000 items/,
    ],
    "ten million values in one item": [
      () => page(1, () => ({ id: 1, all: Array(1e7).fill(0) })),
      /million values/,
    ],
  };
  for (const [title, [make, expected]] of Object.entries(refused)) {
    rest(`of ${title} is refused`, {}, async (t) => {
      await stage.startProvider();
      const body = gzipSync(make());
      t.api.intercept = () => ({ headers: { "content-encoding": "gzip" }, body });
      await t.reports(await t.create("Mirror", "all", configMaps()), "Synced=False", expected);
      assert.ok(mebibytes("VmHWM") < 200, `${mebibytes("VmHWM")} MiB`);
    });
  }

  const paged = { collection: { list: { items: "/data", paging: { type: "Page" } } } };
  rest("with endless pages is refused", paged, async (t) => {
    await stage.startProvider();
    t.api.intercept = ({ query }) => ({
      body: page(1000, (index) => ({ id: `${query.get("page")}-${index}` })),
    });
    await t.reports(
      await t.create("Mirror", "all", configMaps()),
      "Synced=False",
      /more than 100000 items/,
    );
    assert.ok(mebibytes("VmHWM") < 200, `${mebibytes("VmHWM")} MiB`);
  });

  // Each is just inside a limit, and changes whole on every poll. A Mirror and an Item both read it.
  const allowed = {
    "100,000 items": [10, 10_000, () => "x".repeat(210)],
    "31 MiB in one page": [1, 100, () => "x".repeat(325_000)],
    "1.8 million values": [2, 1, () => Array(900_000).fill(0)],
  };
  for (const [title, [pages, size, filling]] of Object.entries(allowed)) {
    it(`a listing of ${title} stays under 200 MiB`, (context) =>
      measured(context, pages, size, filling));
  }

  async function measured(context, pages, size, filling) {
    await stage.startProvider();
    const t = await RestTenant.start(stage, paged);
    await t
      .run(async () => {
        let walks = 0;
        t.api.intercept = ({ query }) => {
          const number = Number(query.get("page"));
          if (number === 1) walks++;
          const make = (index) => ({
            id: number * size + index,
            name: `${number}-${index}`,
            walks,
            all: filling(),
          });
          return { body: page(number <= pages ? size : 0, make) };
        };
        const match = [{ field: "/name", regex: "none" }];
        await t.provision("Mirror", "none", configMaps({ match }));
        const item = await t.create("Item", "absent", worker({ name: "absent" }), {
          policies: ["Observe"],
        });
        await t.reports(item, "Synced=False", /does not exist/);
        await eventually(() => assert.ok(walks > 8));
        context.diagnostic(`peak ${mebibytes("VmHWM").toFixed()} MiB`);
        assert.ok(mebibytes("VmHWM") < 200, `${mebibytes("VmHWM")} MiB`);
      })
      .finally(() => t.close());
  }

  tests(stage, "a config").bare("is freed when it is no longer named", async (t) => {
    await stage.startProvider();
    await t.openNamespace();
    const item = await t.create("Item", "blue", worker({ name: "blue" }));
    for (let index = 0; index < 300; index++) {
      await t.kube.patch(item, {
        spec: { providerConfigRef: { name: `${index}`.padEnd(100_000, "x") } },
      });
    }
    await eventually(() => assert.ok(mebibytes("RssAnon") < 40, `${mebibytes("RssAnon")} MiB`));
  });
});
