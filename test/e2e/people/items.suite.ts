// Items and Mirrors on APIs that reuse IDs, replace on edit, repeat themselves or hide things.
import assert from "node:assert/strict";
import { boundId, isReady } from "../../harness/objects.ts";
import type { Stage } from "../../harness/stage.ts";
import { eventually } from "../../harness/wait.ts";
import { configMaps, tests, worker } from "../collection/support.ts";

const names = (count) => Array.from({ length: count }, (_, index) => `w${index}`);
const sizes = (t) => [...t.api.items.values()].map(({ name, size }) => `${name}=${size}`).sort();

/** Makes an item's name its ID. A rename moves it or, if the API `copies`, leaves the old one too. */
function nameIsId(t, copies) {
  t.api.intercept = (call, serve) => {
    const old = call.path.split("/")[3];
    if (call.method === "GET") return serve();
    if (call.method === "DELETE") return { status: t.api.items.delete(old) ? 204 : 404 };
    const item = { ...t.api.items.get(old), ...JSON.parse(call.text) };
    if (!copies) t.api.items.delete(old);
    t.api.items.set(item.name, item);
    return { body: item };
  };
}

export function items(stage: Stage): void {
  const { rest, bare } = tests(stage, "items");

  rest("another list.path stops an Item, though it has the same ID", {}, async (t) => {
    const item = await t.provision("Item", "blue", worker({ name: "blue", size: 3 }));
    const theirs = { id: 1, name: "blue", size: 9 };
    t.api.intercept = (call, serve) =>
      call.path.includes("others")
        ? { body: call.path.endsWith("/1") ? theirs : { data: [theirs] } }
        : serve();
    t.mark();
    await t.reconfigure({
      collections: [{ name: "workers", key: "/name", list: { path: "/others", items: "/data" } }],
    });
    await t.reports(item, "Synced=False", /now leads to \S+\/v1\/others/);
    await t.staysUntouched();
  });

  for (const copies of [false, true]) {
    const title = `where the ID is the name and a rename ${copies ? "copies" : "moves"}, an edit clashes or follows`;
    rest(title, { collection: { id: "/name" } }, async (t) => {
      nameIsId(t, copies);
      t.api.items.set("taken", { name: "taken", size: 9 });
      const item = await t.provision("Item", "blue", worker({ name: "blue", size: 3 }));
      await t.edit(item, { fields: { name: "taken" } });
      await t.reports(item, "Synced=False", /already has that name/);
      await t.edit(item, { fields: { name: "green" } });
      assert.match(boundId(await t.ready(item)), /#green$/);
      assert.deepEqual(sizes(t), ["green=3", "taken=9"]);
    });
  }

  rest("an item that has taken a deleted one's ID is not overwritten", {}, async (t) => {
    const item = await t.provision("Item", "blue", worker({ name: "blue", size: 3 }));
    t.api.items.set("1", { id: 1, name: "theirs", size: 9 });
    await t.reports(item, "Synced=False", /was "blue" and is now "theirs"/);
    await t.follow(item, "start afresh");
    await t.ready(item);
    assert.deepEqual(sizes(t), ["blue=3", "theirs=9"]);
  });

  rest(
    "with idsNeverReused, a changed key is drift",
    { collection: { idsNeverReused: true } },
    async (t) => {
      await t.provision("Item", "blue", worker({ name: "blue", size: 3 }));
      t.api.named("blue").name = "drift";
      await eventually(() => assert.deepEqual(sizes(t), ["blue=3"]));
    },
  );

  for (const keepsOld of [false, true]) {
    const title = `an update that answers with a new ID ${keepsOld ? "beside" : "in place of"} the old is followed`;
    rest(title, { collection: { key: undefined } }, async (t) => {
      t.api.intercept = (call, serve) => {
        if (call.method !== "PATCH") return serve();
        const { id, ...old } = t.api.items.get(call.path.split("/")[3]);
        if (!keepsOld) t.api.items.delete(`${id}`);
        return { body: t.api.add({ ...old, ...JSON.parse(call.text) }) };
      };
      const item = await t.provision("Item", "blue", worker({ name: "blue", size: 3 }));
      await t.edit(item, { fields: { size: 5 } });
      assert.match(boundId(await t.ready(item)), /#2$/);
      await t.settle();
      assert.deepEqual(sizes(t), ["blue=5"]);
    });
  }

  rest("30 Items that a weaker token cannot see are not made again", {}, async (t) => {
    const all = await Promise.all(
      names(30).map((name) => t.provision("Item", name, worker({ name }))),
    );
    await t.idle(12_000); // Until no read can be lagging a create.
    t.api.intercept = (call, serve) => {
      if (call.method !== "GET") return serve();
      return call.path.endsWith("workers") ? { body: { data: [] } } : { status: 404 };
    };
    await t.reports(all[0], "Synced=False", /vanished together/);
    t.api.intercept = (_, serve) => serve();
    await t.kube.untilAll(all, isReady);
    assert.equal(t.api.items.size, 30);
  });

  rest(
    "a limit that names no kind is an error",
    { config: { deletionLimit: { count: 0, kinds: ["items"] } } },
    async (t) => {
      await t.reports(
        t.config,
        "Ready=False",
        /"items", which matches no kind; use one of Inventory, Item, Mirror/,
      );
    },
  );

  const slow = { pollInterval: "1h" };
  for (const [title, collection] of Object.entries({
    "a PATCH": {},
    "a PUT": { update: { method: "PUT" }, ignore: ["/beat"] },
    "a PUT with no get": { update: { method: "PUT" }, ignore: ["/beat"], get: { disabled: true } },
  })) {
    rest(
      `${title} sends back what nobody declared as it is now, to the digit`,
      { config: slow, collection },
      async (t) => {
        const item = await t.provision(
          "Item",
          "blue",
          worker({ name: "blue", settings: { max: 1 } }),
        );
        const long = "123456789012345678901234";
        Object.assign(t.api.named("blue"), { beat: 7 });
        Object.assign(t.api.named("blue").settings, {
          admins: ["new"],
          serial: JSON.rawJSON(long),
        });
        t.mark();
        await t.edit(item, { fields: { settings: { max: 2 } } });
        await t.ready(item);
        assert.ok(
          t.externalWrites()[0].includes(`{"admins":["new"],"max":2,"serial":${long}}`),
          t.externalWrites()[0],
        );
        assert.equal(t.api.named("blue").beat, 7);
      },
    );
  }

  for (const [title, second, expected] of [
    ["repeats an item", { id: 1, name: "w0", size: 1 }, /repeats items/],
    ["has two items with one ID", { id: 1, name: "twin", size: 1 }, /ID is not unique/],
  ]) {
    rest(`a listing that ${title} removes no child`, {}, async (t) => {
      for (const name of names(4)) t.api.add({ name, size: 1 });
      const mirror = await t.provision("Mirror", "all", configMaps());
      await t.settle();
      t.api.intercept = () => ({ body: { data: [...t.api.items.values()].with(1, second) } });
      await t.reports(mirror, "Synced=False", expected);
      assert.deepEqual(t.childWrites(), []);
      t.api.intercept = (_, serve) => serve();
      await t.ready(mirror);
    });
  }

  rest("a list that halves again and again is held", {}, async (t) => {
    for (const name of names(32)) t.api.add({ name, size: 1 });
    const mirror = await t.provision("Mirror", "all", configMaps());
    const keep = (count) =>
      [...t.api.items.keys()].slice(count).map((id) => t.api.items.delete(id));
    keep(16);
    await t.has("ConfigMap", names(16));
    keep(8);
    await t.reports(mirror, "Synced=False", /holding the removal of 8 of 16/);
  });

  bare("inline items that become empty are held", async (t) => {
    await t.openNamespace();
    const all = names(8).map((name) => ({ name, size: 1 }));
    const mirror = await t.provision(
      "Mirror",
      "all",
      configMaps({ collection: undefined, items: all }),
    );
    await t.edit(mirror, { items: [] });
    await t.reports(
      mirror,
      "Synced=False",
      /holding the removal of 8 of 8 children until it is approved/,
    );
    await t.edit(mirror, { items: all.slice(0, 1) });
    await t.has("ConfigMap", names(1));
  });

  rest("a secret field that the API echoes reaches no status", {}, async (t) => {
    await t.kube.create({ ...t.child("Secret", "values"), stringData: { key: "hush-value" } });
    const secretFields = [{ field: "/password", secretRef: { name: "values", key: "key" } }];
    const item = await t.provision(
      "Item",
      "blue",
      worker({ name: "blue" }, { secretFields, show: ["/note"] }),
    );
    t.api.named("blue").note = "it was hush-value";
    await t.kube.until(item, (now) => now.status.atProvider.fields.note === "it was ***");
    t.api.intercept = () => ({ status: 400, body: { message: "bad item: hush-value" } });
    await t.reports(item, "Synced=False", /bad item: \*\*\*/);
  });

  rest(
    "a connection Secret is not fought over, and loses a key that is no longer published",
    {},
    async (t) => {
      const connectionDetails = ["name", "size"].map((name) => ({ name, field: `/${name}` }));
      const spec = { writeConnectionSecretToRef: { name: "out" } };
      const item = await t.provision(
        "Item",
        "blue",
        worker({ name: "blue", size: 3 }, { connectionDetails }),
        { spec },
      );
      const out = t.child("Secret", "out");
      await t.kube.patch(out, { stringData: { theirs: "stays" } });
      await t.edit(item, { connectionDetails: connectionDetails.slice(0, 1) });
      await t.kube.until(out, ({ data }) => Object.keys(data).join() === "name,theirs");

      let fighting = true;
      const fight = (async () => {
        while (fighting) await t.kube.patch(out, { stringData: { name: "other" } });
      })();
      await t.reports(item, "Synced=False", /keeps changing name/).finally(() => {
        fighting = false;
      });
      await fight;
    },
  );

  rest(
    "a create that is accepted and never shows is not sent again and again",
    { config: { timeout: "1s" } },
    async (t) => {
      t.api.intercept = (call, serve) =>
        call.method === "POST" ? { status: 202, body: {} } : serve();
      const item = await t.create("Item", "blue", worker({ name: "blue" }));
      await t.reports(item, "Synced=False", /does not appear after a create/);
      assert.equal(t.externalWrites().length, 1);
    },
  );
}
