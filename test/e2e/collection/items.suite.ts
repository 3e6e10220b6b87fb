import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { externalName } from "../../harness/objects.ts";
import { SCENARIOS } from "../../harness/scenario.ts";
import type { Stage } from "../../harness/stage.ts";
import { eventually } from "../../harness/wait.ts";
import { tests, worker } from "./support.ts";

const BLUE = { name: "blue", size: 3 };
export const ROW = {
  kind: "Item",
  forProvider: worker(BLUE),
  created: 3,
  edit: { fields: { size: 5 } },
  edited: 5,
};

export function itemTests(stage: Stage): void {
  const { rest, grpc } = tests(stage, "Item");

  for (const [title, scenario] of Object.entries(SCENARIOS)) {
    rest(`${title}, over REST`, {}, (t) =>
      scenario(t, {
        ...ROW,
        read: () => t.api.named("blue")?.size,
        drift: () => Object.assign(t.api.named("blue"), { size: 9 }),
        seed: () => `${t.api.add(BLUE).id}`,
      }),
    );
    grpc(`${title}, over gRPC`, {}, (t) =>
      scenario(t, {
        ...ROW,
        read: async () => (await t.server.list())[0]?.size,
        drift: () => t.server.update(1, { size: 9 }),
        seed: async () => `${(await t.server.create(BLUE)).id}`,
      }),
    );
  }

  const lostAnswers = {
    "times out": async () => sleep(4000, {}),
    "answers with an empty body": async () => ({ status: 201 }),
    "answers with a gateway's error": async () => ({ status: 502, body: "<html>" }),
  };
  for (const [title, answer] of Object.entries(lostAnswers)) {
    rest(`a create that ${title} makes no duplicate`, { config: { timeout: "3s" } }, async (t) => {
      t.api.intercept = (call, serve) => (call.method === "POST" ? serve() && answer() : serve());
      assert.equal(externalName(await t.provision("Item", "blue", worker(BLUE))), "1");
      assert.deepEqual(t.externalWrites(), ['POST /v1/workers {"name":"blue","size":3}']);
    });
  }

  rest(
    "with no key, a lost create waits for a person",
    { collection: { key: undefined } },
    async (t) => {
      t.api.intercept = (call, serve) => (call.method === "POST" ? serve() && {} : serve());
      const item = await t.create("Item", "blue", worker(BLUE));
      await t.reports(item, "Synced=False", /cannot determine creation result/);
      await t.annotate(item, { "crossplane.io/external-name": "1" });
      await t.ready(item);
      assert.equal(t.api.items.size, 1);
    },
  );

  rest("a name clash says how to adopt", {}, async (t) => {
    t.api.add({ name: "blue", size: 1 });
    const item = await t.create("Item", "blue", worker(BLUE));
    await t.reports(item, "Synced=False", /already exists.*external-name=1`/);
    await t.remove(item);
    assert.deepEqual(t.externalWrites(), []);
  });

  rest("undeclared fields, a set's order and omitted zeros cause no write", {}, async (t) => {
    const fields = {
      name: "blue",
      paused: false,
      tags: ["a", "b"],
      limits: { cpu: 1 },
      rules: [{ port: 80 }],
    };
    const item = await t.provision("Item", "blue", worker(fields, { sets: ["/tags"] }));
    const stored = t.api.named("blue");
    delete stored.paused;
    t.api.intercept = (_, serve) => {
      stored.updated_at = stored.limits.used = stored.rules[0].hits = Math.random();
      stored.tags.reverse();
      return serve();
    };
    await t.kube.until(item, (now) => !("paused" in now.status.atProvider.fields));
    await t.settle();
    await t.polls();
    assert.deepEqual([...t.writesTo(item), ...t.externalWrites()], []);

    await t.ready(await t.edit(item, { fields: { limits: { cpu: 2 } } }));
    assert.equal(t.externalWrites().length, 1);
    assert.match(t.externalWrites()[0], /^PATCH \S+ \{"limits":\{"cpu":2,"used":[^}]+\}\}$/);
  });

  rest("secrets are sent once, published, and never shown", {}, async (t) => {
    t.api.intercept = (call, serve) => {
      const reply = serve();
      if (call.method !== "POST") return reply;
      Object.assign(reply.body, { dsn: "dsn-value", login: { password: "***" }, seed: null });
      return { ...reply, body: { ...reply.body, token: "once-value" } };
    };
    const secret = { ...t.child("Secret", "password"), stringData: { value: "first-value" } };
    await t.kube.apply(secret);
    const forProvider = worker(
      { ...BLUE, seed: "x" },
      {
        writeOnly: ["/seed"],
        secretFields: [{ field: "/login/password", secretRef: { name: "password", key: "value" } }],
        connectionDetails: [
          { name: "dsn", field: "/dsn" },
          { name: "token", field: "/token", onlyOnCreate: true },
        ],
        show: ["/dsn", "/login", "/id"],
      },
    );
    const spec = { writeConnectionSecretToRef: { name: "out" } };
    const item = await t.provision("Item", "blue", forProvider, { spec });
    assert.deepEqual(item.status.atProvider.fields, { ...BLUE, id: 1, login: {} });
    const { data } = await t.kube.get(t.child("Secret", "out"));
    assert.deepEqual(data, { dsn: btoa("dsn-value"), token: btoa("once-value") });
    await t.polls();
    assert.equal(t.externalWrites().length, 1);
    assert.match(t.externalWrites()[0], /"password":"first-value".*"seed":"x"/);

    await t.kube.apply({ ...secret, stringData: { value: "second-value" } });
    await eventually(() => assert.equal(t.api.named("blue").login.password, "second-value"));
    t.api.intercept = (call, serve) =>
      call.method === "GET" ? serve() : { status: 422, body: { message: call.text } };
    await t.kube.apply({ ...secret, stringData: { value: "third-value" } });
    const refused = await t.reports(item, "Synced=False", /HTTP 422/);
    const seen = JSON.stringify([refused, await t.events(), stage.provider.log]);
    assert.doesNotMatch(seen, /(first|second|third|dsn|once)-value/);
  });

  const large = (n) => JSON.rawJSON(`${9007199254740992n + BigInt(n)}`);
  rest("64-bit numbers stay exact", { id: large }, async (t) => {
    const item = await t.provision("Item", "blue", worker(BLUE));
    assert.equal(externalName(item), "9007199254740993");
    t.api.intercept = (call, serve) => {
      const reply = serve();
      if (call.method === "PATCH") t.api.named("blue").size = large(3);
      return reply;
    };
    t.mark();
    await t.ready(await t.edit(item, { fields: { size: large(3) } }));
    await t.polls();
    assert.deepEqual(t.externalWrites(), [
      'PATCH /v1/workers/9007199254740993 {"size":9007199254740995}',
    ]);
  });

  rest("an ID stays one path segment", { id: () => "a/b?c#d é" }, async (t) => {
    await t.remove(await t.provision("Item", "blue", worker(BLUE)));
    assert.equal(t.externalWrites()[1], "DELETE /v1/workers/a%2Fb%3Fc%23d%20%C3%A9");
    const climber = await t.create("Item", "up", worker(BLUE), { externalName: "../../admin" });
    await t.reports(climber, "Synced=False", /could lead to another path/);
    assert.ok(t.api.calls.every(({ path }) => !path.includes("admin")));
  });

  const irregular = {
    list: { path: "/workers?all=1", items: "/data" },
    get: { item: "/worker" },
    create: { path: "/workers/new", method: "PUT", wrap: "/worker" },
    update: { method: "PUT" },
    delete: { path: "/retire/{key}", method: "POST" },
  };
  rest("each action has its own path, verb and wrapper", { collection: irregular }, async (t) => {
    t.api.intercept = (call, serve) => {
      if (call.path === "/v1/retire/blue") return { body: t.api.items.delete("1") };
      if (call.text) call.text = JSON.stringify(JSON.parse(call.text).worker);
      if (call.path.endsWith("/new")) return { body: { worker: t.api.add(JSON.parse(call.text)) } };
      const reply = serve();
      return call.query.has("all") ? reply : { ...reply, body: { worker: reply.body } };
    };
    const item = await t.provision("Item", "blue", worker(BLUE));
    t.api.named("blue").owner = "someone";
    await t.ready(await t.edit(item, { fields: { size: 4 } }));
    assert.deepEqual(t.api.named("blue"), { id: 1, name: "blue", size: 4, owner: "someone" });
    await t.remove(item);
    assert.equal(t.api.items.size, 0);
  });

  rest("a list of summaries causes no update, and hides no drift", {}, async (t) => {
    const summary = () => [...t.api.items.values()].map(({ id, name }) => ({ id, name }));
    t.api.intercept = ({ method, path }, serve) =>
      method === "GET" && path === "/v1/workers" ? { body: { data: summary() } } : serve();
    await t.provision("Item", "blue", worker(BLUE));
    t.mark();
    await t.staysUntouched();
    t.api.named("blue").size = 9;
    await eventually(() => assert.equal(t.api.named("blue").size, 3));
  });

  rest(
    "a 404 that the list contradicts creates nothing twice",
    { collection: { get: { path: "/none/{id}" } } },
    async (t) => {
      await t.provision("Item", "blue", worker(BLUE));
      await t.polls();
      assert.equal(t.externalWrites().length, 1);
    },
  );
}
