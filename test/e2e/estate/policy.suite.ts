import assert from "node:assert/strict";
import { example, load } from "../../harness/paths.ts";
import { eventually } from "../../harness/wait.ts";
import type { World, worldTests } from "../github/world.ts";
import { shown } from "./support.ts";

const ENFORCE = { action: "Enforce", settings: { hasWiki: false } };

async function send({ github }: World, method: string, path: string, body: object): Promise<void> {
  const headers = { authorization: `Bearer ${github.token}`, "content-type": "application/json" };
  assert.ok((await fetch(github.url + path, { method, headers, body: JSON.stringify(body) })).ok);
}

export function policies(test: ReturnType<typeof worldTests>): void {
  test("reports, then enforces, tomorrow's repositories included", async (w) => {
    const [api, handbook] = ["api", "Handbook"].map((name) => w.org.addRepository(name));
    w.org.addRepository("old", { archived: true });
    const [{ spec }] = load(example("estate/policy.yaml"));
    const policy = await w.provision("RepositoryPolicy", "defaults", spec.forProvider);
    const { matched, found } = await shown(w, policy);
    assert.deepEqual(
      [matched, found],
      [1, [{ name: "api", fields: ["deleteBranchOnMerge", "hasWiki"] }]],
    );
    await w.event(policy, "Drifted");
    await w.staysUntouched();

    await w.edit(policy, { action: "Enforce" });
    await eventually(() => assert.ok(api.settings.delete_branch_on_merge));
    assert.deepEqual(
      w.writes().map(({ body }) => body),
      [{ has_wiki: false, delete_branch_on_merge: true }],
    );
    const next = w.org.addRepository("next");
    await w.kube.until(
      policy,
      ({ status }) => status.atProvider.matched === 2 && status.atProvider.differing === 0,
    );
    assert.deepEqual([next.settings.has_wiki, handbook.settings.has_wiki], [false, true]);
    await w.settle();
    await w.staysUntouched();
    assert.deepEqual(w.kubeWrites(), []);
    await w.remove(policy);
    assert.equal(api.settings.has_wiki, false);
  });

  test("yields to what a user declared, and not to what was copied", async (w) => {
    await w.provision("Repository", "declared", { name: "declared", hasWiki: true });
    const copied = await w.provision("Repository", "copied", { name: "copied" });
    await w.kube.until(copied, ({ spec }) => spec.forProvider.hasWiki);
    w.org.addRepository("observed");
    await w.provision(
      "Repository",
      "observed",
      {},
      { externalName: "observed", policies: ["Observe"] },
    );
    const paused = await w.provision("Repository", "paused", { name: "paused" });
    await w.annotate(paused, { "crossplane.io/paused": "true" });
    await w.settle();

    const policy = await w.provision("RepositoryPolicy", "wikis", ENFORCE);
    await w.polls(4);
    assert.equal(w.writes().length, 1);
    assert.deepEqual(
      [...w.org.repositories.values()].map(({ settings }) => settings.has_wiki),
      [true, false, true, true],
    );
    const { differing, exceptions } = await shown(w, policy);
    assert.equal(differing, 0);
    assert.deepEqual(
      exceptions.map(({ note }) => note.replace(`${w.name}/`, "")),
      [
        "declared by Repository declared",
        "Repository observed is paused or only observes",
        "Repository paused is paused or only observes",
      ],
    );

    await w.edit(copied, { hasWiki: true });
    await eventually(() => assert.ok(w.org.repository("copied")?.settings.has_wiki));
    await w.settle();
    await w.staysUntouched();
  });

  test("policies that disagree write nothing until one has the priority", async (w) => {
    const api = w.org.addRepository("api");
    const keep = await w.provision("RepositoryPolicy", "keep", {
      action: "Enforce",
      settings: { hasWiki: true },
    });
    const drop = await w.create("RepositoryPolicy", "drop", ENFORCE);
    await w.reports(drop, "Synced=False", /keep disagrees/);
    await w.staysUntouched();
    await w.edit(drop, { priority: 1 });
    await w.kube.until(keep, ({ status }) => status.atProvider.excepted === 1);
    await w.polls(3);
    assert.deepEqual([api.settings.has_wiki, w.writes().length], [false, 1]);
  });

  test("selects by name, topic, visibility and property", async (w) => {
    const definition = { value_type: "string" };
    await send(w, "PUT", "/orgs/acme/properties/schema/tier", definition);
    for (const name of ["svc-all", "svc-topic", "svc-public", "svc-property", "name"]) {
      const visibility = name === "svc-public" ? "public" : "private";
      w.org.addRepository(name, { visibility }).topics = name === "svc-topic" ? [] : ["go"];
      const properties = [{ property_name: "tier", value: name === "svc-property" ? "2" : "1" }];
      await send(w, "PATCH", `/repos/acme/${name}/properties/values`, { properties });
    }
    const selection = {
      match: "SVC-.*",
      topics: ["Go", "rust"],
      visibility: ["private"],
      properties: { Tier: "1" },
    };
    const policy = await w.provision("RepositoryPolicy", "some", {
      ...selection,
      settings: { hasWiki: false },
    });
    assert.deepEqual((await shown(w, policy)).found, [{ name: "svc-all", fields: ["hasWiki"] }]);
  });

  test("one repository that refuses stops no other, and no name can be set", async (w) => {
    const [bad, good] = ["bad", "good"].map((name) => w.org.addRepository(name));
    w.github.inject({ write: true, path: RegExp(`/${bad.id}$`), status: 422 });
    const policy = await w.create("RepositoryPolicy", "wikis", ENFORCE);
    await w.reports(policy, "Synced=False", /hasWiki of bad is not set/);
    await w.polls(4);
    assert.deepEqual([good.settings.has_wiki, w.writes().length], [false, 2]);
    for (const settings of [{ visibility: "public" }, { name: "x" }, { archived: true }]) {
      await assert.rejects(w.create("RepositoryPolicy", "bad", { settings }), /unknown field/);
    }
  });
}
