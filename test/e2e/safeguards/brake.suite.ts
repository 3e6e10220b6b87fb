import assert from "node:assert/strict";

import { condition, isReady } from "../../harness/objects.ts";
import { eventually } from "../../harness/wait.ts";

const heldMessage = (object) => condition(object, "Synced")?.message?.match(/^deletion is held.*/);

/** A namespace of repositories. The credentials are in another, and outlive it. */
async function populate(w, count) {
  const namespace = { apiVersion: "v1", kind: "Namespace", metadata: { name: `${w.name}-apps` } };
  await w.kube.create(namespace);
  const metadata = { namespace: namespace.metadata.name };
  const objects = await w.kube.createAll(
    Array.from({ length: count }, (_, index) => {
      const { name } = w.org.addRepository(`service-${index}`);
      return w.manifest("Repository", name, { name }, { externalName: name, metadata });
    }),
  );
  await w.kube.untilAll(objects, isReady);
  return { namespace, scope: objects[0] };
}

/** Waits until exactly `count` objects are left, all held. */
function untilHeld(w, scope, count) {
  return eventually(async () => {
    const left = await w.kube.list(scope);
    assert.deepEqual([left.length, left.filter(heldMessage).length], [count, count]);
    return left;
  });
}

export function brake(test, stage) {
  test("under a limit of 10, deleting a namespace of 100 repositories deletes 10, until approved", {
    config: { deletionLimit: { count: 10 } },
  }, async (w) => {
    const { namespace, scope } = await populate(w, 100);
    w.github.options.latencyMs = 50;
    await w.kube.delete(namespace);
    await eventually(() => assert.ok(w.writes().length >= 4));
    await stage.provider.stop("SIGKILL");
    w.github.options.latencyMs = 0;
    await stage.startProvider();
    await untilHeld(w, scope, 90);
    assert.equal(w.org.repositories.size, 90);

    await stage.startProvider();
    await eventually(async () => assert.ok((await stage.provider.metrics()).reconciles >= 90));
    await w.polls(2);
    const [doomed, spared, another] = await untilHeld(w, scope, 90);
    assert.equal(w.org.repositories.size, 90);

    await w.follow(doomed, "To delete this one");
    await w.follow(spared, "To keep this one");
    await untilHeld(w, scope, 88);
    assert.equal(w.org.repository(doomed.metadata.name), undefined);
    assert.equal(w.org.repositories.size, 89);

    await w.follow(another, "To delete all that are held");
    await untilHeld(w, scope, 0);
    assert.equal(w.org.repositories.size, 1);
    assert.ok(w.org.repository(spared.metadata.name));

    // The approval covers only what was held at the time.
    const later = await w.provision("Repository", "later", { name: "later" });
    await w.polls(2);
    await w.kube.delete(later);
    await w.reports(later, "Synced=False", /deletion is held/);
    await w.kube.gone(namespace);
  });

  test("by default the whole namespace is held, and orphaning keeps it all", async (w) => {
    const { namespace, scope } = await populate(w, 25);
    await w.kube.delete(namespace);
    const [first] = await untilHeld(w, scope, 25);
    w.mark();
    await w.follow(first, "To keep them all");
    await untilHeld(w, scope, 0);
    assert.equal(w.org.repositories.size, 25);
    assert.deepEqual(w.externalWrites(), []);
  });
}
