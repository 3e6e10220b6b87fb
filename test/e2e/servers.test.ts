// The examples in examples/servers, each on its real server.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { Gitea } from "../collection/gitea.ts";
import type { Server } from "../collection/server.ts";
import { ServerTenant } from "../collection/server-tenant.ts";
import { startMeilisearch, startRabbitMq, startVault } from "../collection/servers.ts";
import type { Fields } from "../harness/objects.ts";
import { crds, example, load } from "../harness/paths.ts";
import { Stage } from "../harness/stage.ts";
import { eventually } from "../harness/wait.ts";

const stage = new Stage({ crds: crds("collection"), controllers: ["garbagecollector"] });

function on(
  title: string,
  start: () => Promise<Server>,
  file: string,
  body: (t: ServerTenant) => Promise<void>,
) {
  it(title, async () => {
    const t = new ServerTenant(stage, await start());
    await t.run(() => t.declare(load(file)).then(() => body(t))).finally(() => t.close());
  });
}

const fields = (declared: Fields): Fields => ({ fields: declared });
const passwords = (t: ServerTenant, stringData: Fields) =>
  t.kube.patch(t.child("Secret", "passwords"), { stringData });
const logsIn = async (url: string, login: string) =>
  assert.notEqual(
    (await fetch(url, { headers: { authorization: `Basic ${btoa(login)}` } })).status,
    401,
  );

describe("real servers", { concurrency: 4 }, () => {
  const repo = "/repos/acme/website";
  on("Gitea", Gitea.start, example("servers/gitea.yaml"), (t) =>
    t.live(
      {
        website: {
          path: repo,
          pick: (r) => r.description,
          made: "The public site",
          drift: ["PATCH", { description: "x" }],
          edit: [fields({ description: "New" }), "New"],
        },
        urgent: {
          path: `${repo}/labels/ID`,
          pick: (r) => `${r.name} ${r.color}`,
          made: "urgent ee0701",
          drift: ["PATCH", { color: "000000" }],
          edit: [fields({ name: "now" }), "now ee0701"],
        },
        builds: {
          path: `${repo}/hooks/ID`,
          pick: (r) => r.events.sort(),
          made: ["push", "release"],
          drift: ["PATCH", { events: ["fork"] }],
          edit: [fields({ events: ["push"] }), ["push"]],
        },
        releases: {
          path: `${repo}/branch_protections/release`,
          pick: (r) => r.required_approvals,
          made: 1,
          drift: ["PATCH", { required_approvals: 0 }],
          edit: [fields({ required_approvals: 2 }), 2],
        },
        owners: {
          path: `${repo}/contents/docs/OWNERS`,
          pick: (r) => atob(r.content),
          made: "deployer\n",
          drift: ["PUT", { content: btoa("x"), sha: "3148f3684c47a6e405b956b869679b186fc800fd" }],
          edit: [fields({ content: btoa("root\n") }), "root\n"],
        },
        deployer: {
          path: "/users/deployer",
          pick: (r) => r.full_name,
          made: "Deployer",
          drift: ["PATCH", { login_name: "deployer", full_name: "x" }, "/admin/users/deployer"],
          edit: [fields({ full_name: "New" }), "New"],
        },
        "deployer-in-website": {
          path: `${repo}/collaborators/deployer/permission`,
          pick: (r) => r.permission,
          made: "write",
          drift: ["PUT", { permission: "admin" }, `${repo}/collaborators/deployer`],
          edit: [fields({ permission: "read" }), "read"],
          left: "none",
        },
        platform: {
          path: "/teams/ID",
          pick: (r) => r.description,
          made: "Runs the platform",
          drift: ["PATCH", { name: "platform", description: "x" }],
          edit: [fields({ description: "New" }), "New"],
        },
        "deployer-in-platform": {
          path: "/teams/ID:platform/members/deployer",
          pick: (r) => r.login,
          made: "deployer",
          drift: ["DELETE"],
        },
        registry: {
          path: "/orgs/acme/actions/secrets",
          pick: (r) => r[0]?.name,
          made: "REGISTRY",
          drift: ["DELETE", undefined, "/orgs/acme/actions/secrets/REGISTRY"],
        },
      },
      async () => {
        await passwords(t, { deployer: "another-password", registry: "another" });
        await eventually(() => logsIn(`${t.server.url}/user`, "deployer:another-password"));
        await eventually(() => assert.match(t.externalWrites().join(), /PUT \S+REGISTRY/));
      },
    ),
  );

  const policy = (verb: string) => `path "apps/*" { capabilities = ["${verb}"] }`;
  on("Vault", startVault, example("servers/vault.yaml"), (t) =>
    t.live({
      "read-apps": {
        path: "/sys/policies/acl/read-apps",
        pick: (r) => r.data.policy,
        made: policy("read"),
        drift: ["PUT", { policy: policy("sudo") }],
        edit: [fields({ policy: policy("list") }), policy("list")],
      },
      apps: {
        path: "/sys/mounts",
        pick: (r) => r["apps/"]?.description,
        made: "For applications",
        drift: ["POST", { description: "x" }, "/sys/mounts/apps/tune"],
        edit: [fields({ description: "New" }), "New"],
      },
      approle: {
        path: "/sys/auth",
        pick: (r) => r["approle/"]?.description,
        made: "",
        edit: [fields({ description: "New" }), "New"],
      },
      shop: {
        path: "/auth/approle/role/shop",
        pick: (r) => r.data.token_ttl,
        made: 600,
        drift: ["POST", { token_ttl: 5 }],
        edit: [fields({ token_ttl: 60 }), 60],
      },
      database: {
        path: "/apps/data/shop/database",
        pick: (r) => r.data.data,
        made: { host: "db.example.com", password: "change-me-first" },
        drift: ["POST", { data: { host: "db.example.com", extra: "x" } }],
        edit: [fields({ data: { host: null, port: 1 } }), { port: 1, password: "change-me-first" }],
      },
    }),
  );

  on("RabbitMQ", startRabbitMq, example("servers/rabbitmq.yaml"), (t) =>
    t.live(
      {
        shop: {
          path: "/vhosts/shop",
          pick: (r) => r.description,
          made: "The web shop",
          drift: ["PUT", { description: "x" }],
          edit: [fields({ description: "New" }), "New"],
        },
        checkout: {
          path: "/users/checkout",
          pick: (r) => r.tags,
          made: ["monitoring"],
          drift: ["PUT", { tags: "administrator" }],
          edit: [fields({ tags: ["management"] }), ["management"]],
        },
        "checkout-in-shop": {
          path: "/permissions/shop/checkout",
          pick: (r) => r.read,
          made: "orders",
          drift: ["PUT", { configure: ".*", write: ".*", read: ".*" }],
          edit: [fields({ read: "new" }), "new"],
        },
        orders: {
          path: "/queues/shop/orders",
          pick: (r) => r.arguments["x-max-length"],
          made: 1000,
          drift: ["DELETE"],
          edit: [fields({ arguments: { "x-max-length": 5 } }), 5],
        },
        "new-orders": {
          path: "/bindings/shop/e/amq.topic/q/orders",
          pick: (r) => r.map((each: Fields) => each.routing_key),
          made: ["orders.new"],
          drift: ["DELETE", undefined, "/bindings/shop/e/amq.topic/q/orders/ID"],
          edit: [fields({ routing_key: "orders.#" }), ["orders.#"]],
          left: [],
        },
        expiry: {
          path: "/policies/shop/expiry",
          pick: (r) => r.definition,
          made: { "message-ttl": 60000, "max-length-bytes": 1000000 },
          drift: [
            "PUT",
            { pattern: "^orders", "apply-to": "queues", definition: { expires: 9999999 } },
          ],
          edit: [fields({ definition: { "max-length-bytes": null } }), { "message-ttl": 60000 }],
        },
        cluster: {
          path: "/cluster-name",
          pick: (r) => r.name,
          made: "production",
          drift: ["PUT", { name: "x" }],
          edit: [fields({ name: "new" }), "new"],
          left: "new",
        },
      },
      async () => {
        await logsIn(`${t.server.url}/whoami`, "checkout:change-me-first");
        const parents = [{ name: "vhost", value: "/" }];
        const queue = await t.provision("Item", "odd", {
          collection: "queues",
          parents,
          fields: { name: "a/b ?#%", durable: true },
        });
        assert.equal((await t.server.call("GET", "/queues/%2F"))[0].name, "a/b ?#%");
        await t.remove(queue);
      },
    ),
  );

  on("Meilisearch", startMeilisearch, example("servers/meilisearch.yaml"), (t) =>
    t.live(
      {
        books: { path: "/indexes/books", pick: (r) => r.primaryKey, made: "id" },
        "books-settings": {
          path: "/indexes/books/settings",
          pick: (r) => r.stopWords,
          made: ["a", "the"],
          drift: ["PATCH", { stopWords: ["x"] }],
          edit: [fields({ stopWords: ["of"] }), ["of"]],
          left: [],
        },
        manual: {
          path: "/indexes/books/documents/1",
          pick: (r) => r.title,
          made: "The manual",
          drift: ["PUT", [{ id: 1, title: "x" }], "/indexes/books/documents"],
          edit: [fields({ title: "New" }), "New"],
        },
        storefront: {
          path: "/keys/ID",
          pick: (r) => r.description,
          made: "Searches books",
          drift: ["PATCH", { description: "x" }],
          edit: [fields({ description: "New" }), "New"],
        },
      },
      async () => {
        const { data } = await t.kube.get(t.child("Secret", "storefront"));
        assert.match(atob(data.key), /^[0-9a-f]{64}$/);
        // An index that has documents cannot take another key, which only its task says.
        await t.edit(t.object("books"), fields({ primaryKey: "isbn" }));
        await t.reports(
          t.object("books"),
          "Synced=False",
          /operation failed.*already has a primary key/,
        );
        await t.ready(await t.edit(t.object("books"), fields({ primaryKey: "id" })));

        const empty = await t.provision("Item", "empty", {
          collection: "indexes",
          fields: { uid: "empty", primaryKey: "a" },
        });
        const key = async () => (await t.server.call("GET", "/indexes/empty")).primaryKey;
        await t.ready(await t.edit(empty, fields({ primaryKey: "b" })));
        assert.equal(await key(), "b");
        t.mark();
        await t.server.call("PATCH", "/indexes/empty", { primaryKey: "c" });
        await eventually(async () =>
          assert.deepEqual([t.externalWrites().length, await key()], [1, "b"]),
        );
      },
    ),
  );
});
