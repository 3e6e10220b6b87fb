// Mirrors of GitHub and Gitea, with several children for each item.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { before, describe, it } from "node:test";
import { Gitea } from "../collection/gitea.ts";
import { ServerTenant } from "../collection/server-tenant.ts";
import { isReady } from "../harness/objects.ts";
import { crds, example, load } from "../harness/paths.ts";
import { freePort } from "../harness/program.ts";
import { measureRest, untilQuiet } from "../harness/rest.ts";
import { Stage } from "../harness/stage.ts";
import { eventually, mapConcurrently } from "../harness/wait.ts";
import { environmentOf, frugal } from "./cli/run.ts";
import {
  cleanUp,
  configMaps,
  field,
  finish,
  grantChildren,
  jobTemplate,
  sums,
  tests,
} from "./collection/support.ts";
import { createMirror, editPull, openPull } from "./github/pulls.ts";
import { connectWebhooks } from "./github/webhooks.ts";
import { worldTests } from "./github/world.ts";

const address = `127.0.0.1:${await freePort()}`;
const [runtime, role] = load(example("mirror/baseline-runtime.yaml"));
const [flag] = runtime.spec.deploymentTemplate.spec.template.spec.containers[0].args;
const stage = new Stage({
  crds: [...crds("collection", ["mirrors"]), ...crds("github", role.rules[0].resources)],
  controllers: ["garbagecollector"],
  flags: { "github-webhook-bind-address": address, "mirror-kinds": flag.replace(/.*?=/, "") },
});
const github = worldTests(stage, "GitHub");
const { rest, bare } = tests(stage, "any list");
const previews = load(example("mirror/previews.yaml"))[0].spec.forProvider;
const KINDS = {
  ConfigMap: "v1",
  Deployment: "apps/v1",
  Service: "v1",
  Ingress: "networking.k8s.io/v1",
};

const child = (t, kind, name = "") => ({
  apiVersion: KINDS[kind],
  kind,
  metadata: { name, namespace: t.name },
});
const has = (t, kinds, names) =>
  eventually(async () => {
    for (const kind of kinds) {
      const found = (await t.kube.list(child(t, kind))).map(({ metadata }) => metadata.name);
      assert.deepEqual({ [kind]: found }, { [kind]: names.toSorted() });
    }
  });
const runs = (t, name, sha) =>
  t.kube.until(child(t, "Deployment", name), ({ spec }) =>
    spec.template.spec.containers[0].image.endsWith(`:${sha.slice(0, 12)}`),
  );
const named = (pointer, data = {}) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name: field(pointer) },
  data,
});

describe("Mirrors", { concurrency: 8 }, () => {
  before(async () => {
    await grantChildren(stage);
    await stage.cluster.grant("baseline", role.rules);
  });

  github(
    "a preview follows its pull request, by webhooks alone",
    { config: { pollInterval: "1h" } },
    async (w) => {
      await connectWebhooks(w, address);
      const web = w.org.addRepository("web");
      const labels = [{ name: "bug" }, { name: "preview" }];
      openPull(web, "unlabelled");
      openPull(web, "stranger:patch-1", { labels });
      const mirror = await w.ready(await createMirror(w, "previews", previews));

      const pull = openPull(web, "feature/Add_Login", { labels, draft: true });
      const name = `pr-${pull.id}`;
      await has(w, ["ConfigMap", "Deployment", "Service"], [name]);
      await has(w, ["Ingress"], []);
      assert.deepEqual((await w.kube.get(child(w, "Service", name))).spec.selector, {
        pr: `${pull.id}`,
      });
      await w.reports(mirror, "Ready=False", /0 of 1 items are ready/);
      editPull(web, pull, { draft: false }, "ready_for_review");
      const ingress = await w.kube.until(child(w, "Ingress", name), Boolean);
      assert.match(ingress.spec.rules[0].host, /^feature-add-login-[0-9a-f]{12}\./);

      const { sha } = web.git.writeFile("a", "b", { branch: pull.head });
      const deployment = await runs(w, name, sha);
      const status = {
        observedGeneration: deployment.metadata.generation,
        replicas: 1,
        readyReplicas: 1,
        updatedReplicas: 1,
      };
      await w.kube.patch(deployment, { status }, "status");
      await sums(w, mirror, { desired: 1, ready: 1 });

      const planned = await frugal(
        ["plan", "-f", "-"],
        environmentOf(w.github),
        readFileSync(example("mirror/previews.yaml"), "utf8"),
      );
      assert.deepEqual(
        planned.stdout.match(/^= child \w+ \S+/gm),
        Object.keys(KINDS).map((kind) => `= child ${kind} ${name}`),
        planned.stderr,
      );

      editPull(web, pull, { state: "closed" }, "closed");
      await has(w, Object.keys(KINDS), []);
      await w.edit(mirror, { from: { includeForks: true } });
      await sums(w, mirror, { desired: 1 });
    },
  );

  github(
    "branches and tags, and a repository that has gone is no empty list",
    { config: { pollInterval: "1h" } },
    async (w) => {
      await connectWebhooks(w, address);
      const web = w.org.addRepository("web");
      const { sha } = web.git.writeFile("a", "b");
      for (const kind of ["Branch", "Tag"]) {
        const template = named("name | replace . -", { sha: field("sha") });
        await w.ready(
          await createMirror(w, kind.toLowerCase(), {
            from: { group: "github", kind, repository: "web" },
            template,
          }),
        );
      }
      web.git.addTag("v1.0");
      web.git.addBranch("next");
      await has(w, ["ConfigMap"], ["main", "next", "v1-0"]);
      assert.equal((await w.kube.get(child(w, "ConfigMap", "v1-0"))).data.sha, sha);
      web.git.deleteBranch("next");
      await has(w, ["ConfigMap"], ["main", "v1-0"]);
      web.delete();
      await w.reports(
        {
          apiVersion: "collection.frugal.crossplane.io/v1alpha1",
          kind: "Mirror",
          metadata: { name: "tag", namespace: w.name },
        },
        "Synced=False",
        /web/,
      );
      await has(w, ["ConfigMap"], ["main", "v1-0"]);
    },
  );

  github(
    "access rules must name Mirror, and the config counts it as a user",
    { config: { access: [{ namespaces: ["*"] }] } },
    async (w) => {
      w.org.addTeam("core");
      const mirror = await createMirror(w, "teams", {
        from: { group: "github", kind: "Team" },
        template: named("slug"),
      });
      await w.reports(mirror, "Synced=False", /names the kind Mirror/);
      await w.reconfigure({ access: [{ namespaces: ["*"], kinds: ["Mirror"] }] });
      await has(w, ["ConfigMap"], ["core"]);
      await w.kube.until(w.config, ({ status }) => status.users === 1);
    },
  );

  github("every repository with a topic gets a file, a grant and a protection", {}, async (w) => {
    const team = w.org.addTeam("on-call");
    const [shop, other] = ["Shop.Front", "other"].map((name) => w.org.addRepository(name));
    for (const repository of [shop, other]) repository.git.writeFile("README.md", "Hello");
    shop.setTopics(["production"]);
    const { forProvider } = load(example("mirror/baseline.yaml"))[0].spec;
    for (const { spec } of forProvider.templates)
      spec.providerConfigRef = { kind: w.config.kind, name: w.name };
    const mirror = await createMirror(w, "production", forProvider);
    await sums(w, mirror, { desired: 1, ready: 1 });
    const baseline = (repository) => [
      repository.git.readFile(".github/CODEOWNERS"),
      team.grants.get(repository),
      Boolean(repository.protection("main")),
    ];
    assert.deepEqual(baseline(shop), ["* @acme/on-call\n", "maintain", true]);
    await w.settle();

    // An apply that removes a field must leave what the provider itself wrote in the child.
    const [rule] = await w.kube.list(w.manifest("BranchProtection", "", {}));
    delete forProvider.templates[2].spec.forProvider.requiredLinearHistory;
    await w.edit(mirror, forProvider);
    const now = await w.kube.until(
      rule,
      (each) => each.metadata.generation > rule.metadata.generation,
    );
    assert.deepEqual(now.metadata.finalizers, rule.metadata.finalizers);
    assert.equal(
      now.metadata.annotations["frugal.crossplane.io/id"],
      rule.metadata.annotations["frugal.crossplane.io/id"],
    );

    shop.setTopics([]);
    await eventually(() => assert.deepEqual(baseline(shop), baseline(other)));
  });

  it("a preview follows its pull request on a real Gitea", async (context) => {
    const gitea = await Gitea.start();
    const t = new ServerTenant(stage, gitea);
    context.after(() => t.close());
    await t.run(async () => {
      const repo = "/repos/acme/web";
      await gitea.call("POST", "/orgs/acme/repos", { name: "web", auto_init: true });
      const label = await gitea.call("POST", `${repo}/labels`, {
        name: "preview",
        color: "000000",
      });
      const collections = [
        { name: "pulls", id: "/number", list: { path: "/repos/acme/{repo}/pulls?state=open" } },
      ];
      await t.open(gitea.token, { http: { baseURL: await gitea.front() }, collections });
      const { from: _, ...own } = JSON.parse(
        JSON.stringify(previews)
          .replaceAll("{/sha", "{/head/sha")
          .replaceAll("{/branch", "{/head/ref"),
      );
      await t.provision("Mirror", "previews", {
        ...own,
        collection: "pulls",
        parents: { repo: "web" },
      });

      const head = "feature/Add_Login";
      await gitea.call("POST", `${repo}/contents/a`, { content: btoa("a"), new_branch: head });
      await gitea.call("POST", `${repo}/pulls`, {
        head,
        base: "main",
        title: "Log in",
        labels: [label.id],
      });
      await has(t, Object.keys(KINDS), ["pr-1"]);
      const { commit } = await gitea.call("POST", `${repo}/contents/b`, {
        content: btoa("b"),
        branch: head,
      });
      await runs(t, "pr-1", commit.sha);
      await gitea.call("PATCH", `${repo}/pulls/1`, { state: "closed" });
      await has(t, Object.keys(KINDS), []);
    });
  });

  bare("a child waits for the one before it, and other items go on", async (t) => {
    await t.openNamespace();
    const stranger = await t.kube.create(child(t, "ConfigMap", "a-first"));
    const templates = ["first", "second"].map((suffix) => ({
      ...named(""),
      metadata: { name: `${field("name")}-${suffix}` },
    }));
    const mirror = await t.create("Mirror", "all", {
      items: [{ name: "a" }, { name: "b" }],
      templates,
    });
    await t.reports(mirror, "Synced=False", /a-first: .* is not this Mirror's/);
    await sums(t, mirror, { desired: 2, ready: 1 });
    await has(t, ["ConfigMap"], ["a-first", "b-first", "b-second"]);
    await t.kube.delete(stranger);
    await t.ready(mirror);
  });

  rest("a limit takes the first by the sort", {}, async (t) => {
    for (const size of [9, 10, 2]) t.api.add({ name: `w${size}`, size });
    await t.create(
      "Mirror",
      "top",
      configMaps({ sort: { field: "/size", descending: true }, limit: 2 }),
    );
    await has(t, ["ConfigMap"], ["w10", "w9"]);
    t.api.named("w2").size = 11;
    await has(t, ["ConfigMap"], ["w10", "w2"]);
  });

  rest("a list that misses another item each time is not read in a loop", {}, async (t) => {
    for (let n = 0; n < 10; n++) t.api.add({ name: `w${n}`, size: 1 });
    await t.provision("Mirror", "all", configMaps());
    await t.settle();
    const began = Date.now();
    t.api.intercept = (_, serve) => ({
      body: { data: serve().body.data.toSpliced(t.api.calls.length % 10, 1) },
    });
    await t.idle(5000);
    assert.ok(
      t.api.calls.length <= 3 * Math.ceil((Date.now() - began) / 1000),
      `${t.api.calls.length} listings`,
    );
    assert.deepEqual(t.childWrites(), []);
  });

  bare("a Mirror that is applied again takes back the children that it left", async (t) => {
    await t.openNamespace();
    const parameters = { items: [{ name: "a", size: 1 }], template: configMaps().template };
    await t.provision("Mirror", "all", parameters);
    const [before] = await t.has("ConfigMap", ["a"]);
    await stage.cluster.kubectl(["delete", "-n", t.name, "mirror/all", "--cascade=orphan"]);
    const again = await t.provision("Mirror", "all", parameters);
    const { metadata } = await t.kube.get(before);
    assert.deepEqual(
      [metadata.uid, metadata.ownerReferences.map(({ uid }) => uid)],
      [before.metadata.uid, [again.metadata.uid]],
    );
  });
});

bare("finished Jobs stay finished when the annotations are full", async (t) => {
  await t.openNamespace();
  const items = Array.from({ length: 80 }, (_, n) => ({ name: `j${n}`, size: 1 }));
  await grantChildren(stage);
  const mirror = t.manifest("Mirror", "jobs", { items, template: jobTemplate() });
  items[0].padding = "x".repeat(261_000 - JSON.stringify(mirror).length);
  await stage.cluster.kubectl(["apply", "-f", "-"], JSON.stringify(mirror));
  await mapConcurrently(items, 4, ({ name }) => finish(t, name, true));
  await t.ready(mirror);
  await mapConcurrently(items, 4, ({ name }) => cleanUp(t, name));
  t.mark();
  await stage.startProvider();
  await t.ready(await t.edit(mirror, { maxChildren: 100 }));
  assert.deepEqual(await t.kube.list(t.child("Job", "")), []);
});

github("fifty Mirrors of fifty repositories cost at most three requests a poll", {}, async (w) => {
  const mirrors = await mapConcurrently([...Array(50).keys()], 8, (n) => {
    openPull(w.org.addRepository(`r${n}`), "change");
    return createMirror(w, `r${n}`, {
      from: { group: "github", kind: "PullRequest", repository: `r${n}` },
      template: named("number"),
    });
  });
  await w.kube.untilAll(mirrors, isReady);
  await untilQuiet(stage.cluster);
  const { cluster, provider } = stage;
  const cost = await measureRest(
    {
      cluster,
      provider,
      collections: { "open-pull-requests": 50 },
      requests: () => w.externalRequests(),
    },
    6,
  );
  assert.ok(cost.requests <= 3 * cost.polls, JSON.stringify(cost));
  assert.deepEqual([cost.kubeWrites, cost.reconciles], [0, 0]);
});
