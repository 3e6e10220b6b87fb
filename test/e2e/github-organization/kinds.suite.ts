import assert from "node:assert/strict";
import { externalName } from "../../harness/objects.ts";
import { SCENARIOS } from "../../harness/scenario.ts";
import { eventually } from "../../harness/wait.ts";
import { ALL_ROWS, ROWS, SINGLETONS, subjectsOf } from "./rows.suite.ts";

/** Those that hold data, and so are not taken over unasked. */
const GUARDED = Object.keys(ROWS).filter(
  (kind) => !["Membership", "RepositoryCollaborator", "IssueLabels"].includes(kind),
);
const IN_REPOSITORY = Object.keys(ROWS).filter((kind) => !/Organization|Membership/.test(kind));

const nameOf = ({ kind }) => kind.toLowerCase();

/** One object of each kind that lives in the repository `api`. */
async function furnish(w) {
  const subjects = await subjectsOf(w, IN_REPOSITORY);
  const provision = (each) =>
    w.provision(each.kind, nameOf(each), each.forProvider, {
      externalName: each.kind === "Environment" ? each.seed() : undefined,
    });
  const objects = await Promise.all(subjects.map(provision));
  await w.settle();
  return { subjects, objects, api: w.org.repository("api") };
}

export function kinds(test) {
  for (const kind of Object.keys(ALL_ROWS)) {
    const profile = kind === "EmuGroupMapping" ? "managed-users" : "github.com";
    for (const [steps, scenario] of Object.entries(SCENARIOS)) {
      test(`${kind}: ${steps}`, { simulator: { profile } }, async (w, t) =>
        scenario(w, (await subjectsOf(w, [kind], t))[0]),
      );
    }
  }

  for (const [kind, row] of Object.entries(SINGLETONS)) {
    for (const [steps, scenario] of Object.entries(SCENARIOS).slice(1)) {
      test(`${kind}: ${steps}`, (w) => scenario(w, { kind, ...row(w.org) }));
    }
  }

  test("what holds data is not taken over without its external name", async (w) => {
    const subjects = await subjectsOf(w, GUARDED);
    await Promise.all(
      subjects.map(async (each) => {
        const name = each.seed();
        const object = await w.create(each.kind, nameOf(each), each.forProvider);
        await w.reports(
          object,
          "Synced=False",
          new RegExp(`already exists.*external-name='?${name}`),
        );
        await w.remove(object);
      }),
    );
    assert.deepEqual(w.externalWrites(), []);
  });

  test("a create whose reply is lost is recovered, not repeated", async (w) => {
    const subjects = await subjectsOf(w, GUARDED);
    for (const each of subjects.filter(({ kind }) => kind !== "Environment")) {
      const fault = w.github.inject({ write: true, network: "drop", afterEffect: true, times: 1 });
      await w.provision(each.kind, nameOf(each), each.forProvider);
      assert.deepEqual([fault.hits, each.read()], [1, each.created], each.kind);
    }
    const api = w.org.repository("api");
    assert.deepEqual([api.hooks.size, api.deployKeys.size, api.rulesets.size], [1, 1, 1]);
  });

  test("a renamed repository is followed with no write, though its name is reused", async (w) => {
    const { subjects, objects, api } = await furnish(w);
    api.rename("service");
    const impostor = w.org.addRepository("api");
    const secret = objects.find(({ kind }) => kind === "ActionsSecret");
    await w.kube.until(secret, (o) => externalName(o) === "service:TOKEN");
    await w.staysUntouched();

    for (const each of subjects) each.drift();
    for (const each of subjects) {
      await eventually(() => assert.deepEqual(each.read(), each.created, each.kind));
    }
    assert.deepEqual(
      w.writes().filter(({ path }) => path.includes(`/${impostor.id}/`)),
      [],
    );
  });

  test("an archived repository gets no write, and releases what it holds", async (w) => {
    const { subjects, objects, api } = await furnish(w);
    api.edit({ archived: true });
    await w.polls();
    for (const each of subjects) each.drift();
    await Promise.all(objects.map((object) => w.reports(object, "UpToDate=False", /archived/)));
    await Promise.all(objects.map((object) => w.remove(object)));
    assert.deepEqual(w.externalWrites(), []);
  });

  test("objects outlive their repository and their Secret, and can then be deleted", async (w) => {
    const { objects, api } = await furnish(w);
    await w.kube.delete({ ...w.secret, metadata: { name: "values", namespace: w.name } });
    api.delete();
    await Promise.all(objects.map((object) => w.reports(object, "Synced=False", /acme\/api/)));
    await Promise.all(objects.map((object) => w.remove(object)));
    assert.deepEqual(w.externalWrites(), []);
  });

  test("lagging reads cause no second write", { simulator: { readLagMs: 2000 } }, async (w) => {
    const subjects = await subjectsOf(
      w,
      IN_REPOSITORY.filter((kind) => kind !== "Environment"),
    );
    await Promise.all(subjects.map((it) => w.provision(it.kind, nameOf(it), it.forProvider)));
    await w.polls(4);
    const writes = w.externalWrites().map((summary) => summary.replace(/"encrypted_value.*/, ""));
    assert.deepEqual(writes, [...new Set(writes)]);
  });
}
