// Kinds that `generate` makes from OpenAPI documents.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { parseAllDocuments } from "yaml";
import { generate, install } from "../collection/generate.ts";
import { Gitea } from "../collection/gitea.ts";
import { ServerTenant } from "../collection/server-tenant.ts";
import { startVault } from "../collection/servers.ts";
import { RestTenant } from "../collection/tenants.ts";
import { type Fields, isReady } from "../harness/objects.ts";
import { crds, example, load, ROOT } from "../harness/paths.ts";
import { measureRest, untilQuiet } from "../harness/rest.ts";
import { Stage } from "../harness/stage.ts";
import { mapConcurrently } from "../harness/wait.ts";
import { actions, folderOf, frugal, plan } from "./cli/run.ts";

const stage = new Stage({ crds: crds("collection"), controllers: ["garbagecollector"] });

describe("typed kinds", () => {
  it("seventeen kinds from Gitea's own document work, also in import, plan and an Inventory", async (context) => {
    const gitea = await Gitea.start();
    const t = new ServerTenant(stage, gitea);
    context.after(() => t.close());
    const overrides = example("typed/gitea-overrides.yaml");
    assert.ok(readFileSync(overrides, "utf8").split("\n").length <= 60);
    const objects = load(example("typed/gitea.yaml"));
    const kinds = objects.slice(1).map(({ kind }) => kind);
    const generated = await generate(
      await gitea.document(),
      "gitea.example.org",
      gitea.url,
      `--overrides=${overrides}`,
      `--kind=${kinds}`,
    );
    const repo = "/repos/shop/storefront";
    const row = (path: string, field: string, made: unknown, next: unknown, more: Fields = {}) => ({
      path,
      pick: (reply: Fields) => reply[field],
      made,
      drift: ["PATCH", { ...more, [field]: next }],
      edit: [{ [field]: next }, next],
    });
    const secret = (path: string, name: string, made: string) => ({
      path,
      pick: (reply: Fields) => reply[0]?.description,
      made,
      drift: ["DELETE", undefined, `${path}/${name}`],
      edit: [{ description: "New" }, "New"],
    });
    const story = async () => {
      await install(stage.cluster, generated);
      await t.declare([generated.config, ...objects]);
      await t.live(
        {
          shop: row("/orgs/shop", "description", "The web shop", "New"),
          deployer: {
            ...row("/users/deployer", "full_name", "Deployer", "New"),
            drift: ["PATCH", { login_name: "deployer", full_name: "x" }, "/admin/users/deployer"],
          },
          storefront: row(repo, "has_wiki", false, true),
          developers: row("/teams/ID", "description", "They build it", "New", {
            name: "developers",
          }),
          "deployer-in-developers": {
            path: "/teams/ID:developers/members/deployer",
            pick: (r) => r.login,
            made: "deployer",
            drift: ["DELETE"],
          },
          security: row("/orgs/shop/labels/ID", "color", "ee0701", "000000"),
          audit: row("/orgs/shop/hooks/ID", "events", ["repository"], ["fork"]),
          registry: secret("/orgs/shop/actions/secrets", "REGISTRY", "Pushes images"),
          bug: row(`${repo}/labels/ID`, "color", "ee0701", "000000"),
          builds: row(`${repo}/hooks/ID`, "events", ["push"], ["fork"]),
          signing: secret(`${repo}/actions/secrets`, "SIGNING", "Signs builds"),
          stable: row(`${repo}/branch_protections/stable`, "required_approvals", 1, 2),
          versions: row(`${repo}/tag_protections/ID`, "name_pattern", "v*", "r*"),
          launch: row(`${repo}/milestones/ID`, "description", "Open to all", "New"),
          welcome: row(`${repo}/issues/ID`, "title", "Welcome", "New"),
          first: row(`${repo}/releases/ID`, "body", "It works.", "New"),
          commerce: {
            path: `${repo}/topics`,
            pick: (r) => r.topics?.[0],
            made: "commerce",
            drift: ["DELETE", undefined, `${repo}/topics/commerce`],
          },
        },
        async () => {
          assert.match(
            (await t.kube.get(t.object("storefront"))).status.atProvider.clone_url,
            /storefront\.git$/,
          );
          await assert.rejects(
            t.edit(t.object("stable"), { required_approvals: "two" }),
            /must be of type integer/,
          );
          await gitea.call("POST", `${repo}/labels`, { name: "stray", color: "ffffff" });
          const inventory = await t.create("Inventory", "labels", { kinds: ["RepoLabel"] });
          await t.kube.until(inventory, ({ status }) => status?.atProvider?.undeclared === 1);
          await t.remove(inventory);

          const folder = folderOf({ "kinds.yaml": generated.stdout, token: `${gitea.token}\n` });
          const login = `--credentials=${folder}/token`;
          const found = await frugal([
            "import",
            "collection",
            "-f",
            `${folder}/kinds.yaml`,
            login,
            "--manage",
            "--kind=Repository,RepoLabel",
          ]);
          assert.equal(found.status, 0, found.stderr);
          const imported = parseAllDocuments(found.stdout).map((each) => each.toJS());
          assert.deepEqual(
            imported.map(({ kind, spec }) => `${kind} ${spec.forProvider.name}`).sort(),
            ["RepoLabel bug", "RepoLabel stray", "Repository storefront"],
          );
          const planned = await plan(
            {},
            `${generated.stdout}---\n${found.stdout.replace("ffffff", "aaaaaa")}`,
            login,
          );
          assert.deepEqual(planned.errors, []);
          assert.equal(
            actions(planned).filter((action) => action.startsWith("update RepoLabel")).length,
            1,
            JSON.stringify(planned),
          );
        },
      );
    };
    await t.run(story);
  });

  it("the API server accepts every CRD from the documents of Gitea, Vault and GitHub", async () => {
    const [gitea, vault] = await Promise.all([Gitea.start(), startVault()]);
    const documents = [
      await gitea.document(),
      JSON.stringify(await vault.call("GET", "/sys/internal/specs/openapi")),
      readFileSync(
        join(ROOT, "test/node_modules/@octokit/openapi/generated/api.github.com.json"),
        "utf8",
      ),
    ];
    await Promise.all([gitea.stop(), vault.stop()]);
    for (const document of documents) {
      const { crds, config, stderr } = await generate(
        document,
        "any.example.org",
        "http://127.0.0.1:1",
      );
      assert.ok(crds.length > 40);
      assert.match(stderr, /note: left out \/\S+: nothing (creates|reads) it/);
      const send = (path: string, object: Fields) =>
        stage.cluster.kube.request(
          "POST",
          `/apis/${path}?dryRun=All&fieldValidation=Strict`,
          object,
        );
      await mapConcurrently(crds, 2, (crd) =>
        send("apiextensions.k8s.io/v1/customresourcedefinitions", crd),
      );
      await send(`${config.apiVersion}/clusterproviderconfigs`, config);
    }
  });

  it("1,000 objects under ten parents cost eleven requests a poll", async () => {
    const json = (schema: Fields) => ({ content: { "application/json": { schema } } });
    const item = {
      type: "object",
      properties: { id: { type: "integer", readOnly: true }, name: { type: "string" } },
    };
    const query = ["page", "per_page"].map((name) => ({
      name,
      in: "query",
      schema: { type: "integer" },
    }));
    const resource = (path: string) => ({
      [path]: {
        get: {
          parameters: query,
          responses: { 200: { ...json({ type: "array", items: item }), headers: { Link: {} } } },
        },
        post: { requestBody: json(item) },
      },
      [`${path}/{id}`]: { get: { responses: { 200: json(item) } }, delete: {} },
    });
    const document = {
      openapi: "3.1.0",
      paths: { ...resource("/pools"), ...resource("/pools/{pool}/nodes") },
    };
    const t = await RestTenant.start(stage, {});
    const all = (count: number, from = 0) =>
      Array.from({ length: count }, (_, n) => ({ id: from + n + 1, name: `n${from + n + 1}` }));
    t.api.intercept = ({ path, query }) => {
      const [, , , pool, nodes, id] = path.split("/");
      if (id ?? (nodes ? undefined : pool)) return { body: all(1, Number(id ?? pool) - 1)[0] };
      assert.equal(query.get("per_page"), "100");
      return { body: nodes ? all(100, 100 * Number(pool)) : all(10) };
    };
    const story = async () => {
      const generated = await generate(JSON.stringify(document), "pools.example.org", t.api.url);
      await install(stage.cluster, generated);
      await t.reconfigure({ collections: generated.config.spec.collections });
      const adopt = (kind: string, { id, name }: Fields, parent: Fields = {}) => {
        const manifest = t.manifest(kind, name, { name, ...parent }, { externalName: `${id}` });
        return t.kube.create({ ...manifest, apiVersion: "pools.example.org/v1alpha1" });
      };
      const pools = await mapConcurrently(all(10), 8, (pool) => adopt("Pool", pool));
      const nodes = await mapConcurrently(all(1000, 100), 8, (node) =>
        adopt("Node", node, { poolRef: { name: `n${Math.floor((node.id - 1) / 100)}` } }),
      );
      for (const objects of [pools, nodes]) await t.kube.untilAll(objects, isReady);
      await untilQuiet(stage.cluster);
      const { cluster, provider } = stage;
      const cost = await measureRest(
        { cluster, provider, collections: { items: 11 }, requests: () => t.externalRequests() },
        6,
      );
      assert.ok(cost.requests <= 11 * cost.polls + 11, JSON.stringify(cost));
      assert.deepEqual([cost.kubeWrites, cost.externalWrites, cost.reconciles], [0, 0, 0]);
    };
    await t.run(story).finally(() => t.close());
  });
});
