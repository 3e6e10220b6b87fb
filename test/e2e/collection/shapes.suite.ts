// Ways of REST APIs that none of the real servers in servers.test.ts has.
import assert from "node:assert/strict";
import { condition, externalName } from "../../harness/objects.ts";
import type { Stage } from "../../harness/stage.ts";
import { eventually } from "../../harness/wait.ts";
import { tests, worker } from "./support.ts";

const blue = (more = {}, rest = {}) => worker({ name: "blue", ...more }, rest);
const pools = { list: { path: "/pools/{pool}/workers", items: "/data" } };

/** Serves the workers under each pool in `names`, and the pools themselves. */
function inPools(t, names) {
  t.api.intercept = (call, serve) => {
    const [, pool, rest] = call.path.match(/^\/v1\/pools\/([^/]+)(\/workers.*)$/) ?? [];
    if (!names.has(pool)) return { status: 404 };
    const { path } = call;
    call.path = `/v1${rest}`;
    const reply = serve();
    call.path = path;
    return reply;
  };
}

export function shapeTests(stage: Stage): void {
  const { rest } = tests(stage, "shape");

  rest(
    "a child waits for its parent, and is released when that has gone",
    { collection: pools },
    async (t) => {
      const names = new Set();
      inPools(t, names);
      const item = await t.create(
        "Item",
        "blue",
        blue({}, { parents: [{ name: "pool", value: "a" }] }),
      );
      await t.reports(item, "Synced=False", /has no pool "a"/);
      assert.deepEqual(t.externalWrites(), []);
      names.add("a");
      await t.ready(item);
      names.clear();
      await t.remove(item);
    },
  );

  rest(
    "another parent does not move an item, and the config limits the parents",
    { collection: { ...pools, parents: [{ name: "pool", values: ["a", "b"] }] } },
    async (t) => {
      inPools(t, new Set(["a", "c"]));
      const item = await t.provision(
        "Item",
        "blue",
        blue({}, { parents: [{ name: "pool", value: "a" }] }),
      );
      t.mark();
      await t.edit(item, { parents: [{ name: "pool", value: "b" }] });
      await t.reports(item, "Synced=False", /other parents do not move it/);
      const other = await t.create(
        "Item",
        "red",
        worker({ name: "red" }, { parents: [{ name: "pool", value: "c" }] }),
      );
      await t.reports(other, "Synced=False", /does not allow "c"/);
      assert.deepEqual(t.externalWrites(), []);
      assert.ok(t.api.calls.every(({ path }) => !path.includes("/c/")));
    },
  );

  rest(
    "403 and a mark can mean gone",
    { collection: { gone: { statuses: [403], when: [{ field: "/state", regex: "expired" }] } } },
    async (t) => {
      const item = await t.provision("Item", "blue", blue());
      t.api.named("blue").state = "expired";
      await t.kube.until(item, (now) => externalName(now) === "2");
      t.api.intercept = (_, serve) => {
        const reply = serve();
        return reply.status === 404 ? { status: 403 } : reply;
      };
      await t.remove(item);
      assert.deepEqual([...t.api.items.keys()], ["1"]);
    },
  );

  rest(
    "ready and failed follow the item",
    {
      collection: {
        ready: [{ field: "/state", regex: "up" }],
        failed: [{ field: "/state", regex: "broken" }],
      },
    },
    async (t) => {
      const item = await t.create("Item", "blue", blue());
      await t.reports(item, "Ready=False", /\/state does not match up yet/);
      t.api.named("blue").state = "broken";
      await t.reports(item, "Synced=False", /has failed/);
      t.api.named("blue").state = "up";
      await t.ready(item);
    },
  );

  rest(
    "an operation in a Location header gives the ID",
    {
      collection: {
        key: undefined,
        operation: { done: [{ field: "/done", regex: "true" }], item: "/made" },
      },
    },
    async (t) => {
      let asked = 0;
      t.api.intercept = ({ method, path }, serve) => {
        if (method === "POST") return { status: 202, headers: { location: "/v1/operations/7" } };
        if (path !== "/v1/operations/7") return serve();
        return {
          body:
            ++asked < 3 ? { done: false } : { done: true, made: t.api.add({ name: "blue" }).id },
        };
      };
      assert.equal(externalName(await t.provision("Item", "blue", blue())), "1");
      assert.equal(t.externalWrites().length, 1);
    },
  );

  rest(
    "If-Match, headers, a query, a form and a raw body",
    {
      collection: {
        create: { encoding: "Form", query: { by: "{/name}" }, headers: { "X-Name": "{/name}" } },
        update: { encoding: "Raw", raw: "/note", headers: { "If-Match": "{etag}" } },
      },
    },
    async (t) => {
      t.api.intercept = (call, serve) => {
        if (call.method === "POST")
          return { body: t.api.add(Object.fromEntries(new URLSearchParams(call.text))) };
        if (call.method === "PATCH")
          return { body: Object.assign(t.api.items.get("1"), { note: call.text }) };
        return { ...serve(), headers: call.path.endsWith("/1") ? { etag: '"v7"' } : {} };
      };
      const name = "a&b={id} +";
      const item = await t.provision("Item", "blue", worker({ name, note: "x" }));
      await t.ready(await t.edit(item, { fields: { note: '{"not": json' } }));
      const [create, update] = t.api.calls.filter(({ method }) => method !== "GET");
      assert.deepEqual(
        [create.query.get("by"), create.headers["x-name"], update.headers["if-match"]],
        [name, name, '"v7"'],
      );
      assert.deepEqual(t.api.items.get("1"), { id: 1, name, note: '{"not": json' });
    },
  );

  rest(
    "a write-only field that only an update takes is sent after the create",
    { collection: { create: { omit: ["/admin"] }, writeOnly: ["/admin"] } },
    async (t) => {
      await t.provision("Item", "blue", blue({ admin: true }));
      await eventually(() =>
        assert.deepEqual(t.externalWrites(), [
          'POST /v1/workers {"name":"blue"}',
          'PATCH /v1/workers/1 {"admin":true}',
        ]),
      );
    },
  );

  rest(
    "an immutable field is replaced only on request, and through the brake",
    { collection: { immutable: ["/zone"] }, config: { deletionLimit: { count: 0 } } },
    async (t) => {
      const item = await t.provision("Item", "blue", blue({ zone: "a", size: 1 }));
      await t.edit(item, { fields: { zone: "b", size: 2 } });
      await t.reports(item, "Synced=False", /zone differs.*onImmutableChange/);
      await eventually(() =>
        assert.deepEqual(t.api.named("blue"), { id: 1, name: "blue", zone: "a", size: 2 }),
      );
      await t.settle();
      await t.edit(item, { onImmutableChange: "Replace" });
      await t.reports(item, "Synced=False", /approve/i);
      await t.staysUntouched();
      await t.reconfigure({ deletionLimit: null });
      await t.kube.until(item, (now) => externalName(now) === "2");
      assert.deepEqual([...t.api.items.values()], [{ id: 2, name: "blue", zone: "b", size: 2 }]);
    },
  );

  rest("a detail that the list blanks is read with get", {}, async (t) => {
    t.api.intercept = ({ method, path }, serve) => {
      const { body, ...reply } = serve();
      if (method === "GET" && path === "/v1/workers")
        return { body: { data: body.data.map((each) => ({ ...each, token: "" })) } };
      return { ...reply, body: { ...body, token: "shh" } };
    };
    await t.provision(
      "Item",
      "blue",
      blue({}, { connectionDetails: [{ name: "token", field: "/token" }] }),
      { spec: { writeConnectionSecretToRef: { name: "out" } } },
    );
    await t.settle();
    assert.equal(atob((await t.kube.get(t.child("Secret", "out"))).data.token), "shh");
  });

  rest(
    "a bare ID, a reason, plain text and a stranger's broken surrogate",
    { collection: { key: undefined } },
    async (t) => {
      t.api.add({ name: "\ud800" });
      const refusals = [{ reason: "too blue" }, "no room"];
      t.api.intercept = (call, serve) => {
        if (call.method !== "POST") return serve();
        return refusals[0] ? { status: 400, body: refusals[0] } : { body: `${serve().body.id}\n` };
      };
      const item = await t.create("Item", "blue", blue());
      for (const words of [/too blue/, /no room/]) {
        await t.reports(item, "Synced=False", words);
        refusals.shift();
        await t.edit(item, { fields: { size: refusals.length } });
      }
      assert.equal(externalName(await t.ready(item)), "2");
    },
  );

  rest(
    "a wrong collection, an ignored write and a huge field each stop only themselves",
    {},
    async (t) => {
      const { collections } = (await t.kube.get(t.config)).spec;
      await t.reconfigure({
        collections: [...collections, { name: "bad", get: { path: "/bad" } }],
      });
      const bad = await t.create("Item", "bad", { collection: "bad", fields: {} });
      await t.reports(bad, "Synced=False", /collection bad.*put \{id\}/);
      const item = await t.provision(
        "Item",
        "blue",
        blue({ a: { b: 1 } }, { show: ["/log", "/state"] }),
      );
      Object.assign(t.api.named("blue"), { log: "x".repeat(4 << 20), state: "up" });
      const { status } = await t.reports(item, "Synced=False", /log is too large/);
      assert.equal(status.atProvider.fields.state, "up");
      delete t.api.named("blue").log;
      t.api.intercept = ({ method }, serve) => (method === "PATCH" ? {} : serve());
      await t.edit(item, { fields: { a: { b: 2 } } });
      await t.kube.until(item, (now) =>
        /fields\.a\.b still differs/.test(condition(now, "Synced")?.message),
      );
    },
  );

  const logins = [
    [
      "RefreshToken",
      "id:secret:r0",
      {},
      (text) => new URLSearchParams(text).get("refresh_token"),
      (n) => `r${n}`,
    ],
    [
      "Exchange",
      'me:pa"ss',
      { body: '{"u": "{user}", "p": "{password}"}', token: "/auth/token" },
      (text) => text,
      () => '{"u":"me","p":"pa\\"ss"}',
    ],
  ];
  for (const [type, credentials, auth, proofIn, expected] of logins) {
    rest(`a token by ${type} is renewed when the API refuses it`, { credentials }, async (t) => {
      let [issued, valid] = [0, ""];
      t.api.intercept = ({ path, text, headers }, serve) => {
        if (path !== "/login")
          return headers.authorization === `Bearer ${valid}` ? serve() : { status: 401 };
        if (proofIn(text) !== expected(issued)) return { status: 400 };
        valid = `token-${++issued}`;
        return {
          body: { access_token: valid, refresh_token: `r${issued}`, auth: { token: valid } },
        };
      };
      await t.reconfigure({ auth: { type, tokenURL: new URL("/login", t.api.url).href, ...auth } });
      await t.provision("Item", "blue", blue({ size: 1 }));
      valid = "revoked";
      t.api.named("blue").size = 2;
      await eventually(() => assert.equal(t.api.named("blue").size, 1));
    });
  }
}
