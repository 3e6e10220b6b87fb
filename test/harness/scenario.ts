// The life that every managed kind must be able to lead, whatever its API.
import assert from "node:assert/strict";
import {
  boundId,
  condition,
  externalName,
  FINALIZER,
  type Fields,
  type KubeObject,
} from "./objects.ts";
import type { Tenant } from "./tenant.ts";
import { eventually } from "./wait.ts";

/** One kind's row: a manifest, and the means to reach its resource behind the provider's back. */
export interface Subject {
  kind: string;
  forProvider: Fields;
  /** What `read` gives once `forProvider` is in force. */
  created: unknown;
  /** A merge patch to `forProvider`. */
  edit: Fields;
  /** What `read` gives after `edit`. */
  edited: unknown;
  /** The managed values outside, or undefined if the resource does not exist. */
  read(): unknown | Promise<unknown>;
  /** Changes a value that `forProvider` declares. */
  drift(): unknown | Promise<unknown>;
  /** The kind has no value to change, so `drift` deletes the resource. */
  driftDeletes?: boolean;
  /** Its parent always has one, so it is taken over and never created. */
  alwaysExists?: boolean;
  /** What `read` gives after the object is deleted, if the resource outlasts it. */
  left?: unknown;
  /** Deleting it waits for approval. */
  asksFirst?: boolean;
  /** Sets, outside, what `forProvider` does not declare. */
  decorate?(): unknown;
  /** Makes the resource as `forProvider` declares it, and returns its external name. */
  seed(): string | Promise<string>;
}

function becomes(subject: Subject, expected: unknown): Promise<void> {
  return eventually(async () => assert.deepEqual(await subject.read(), expected));
}

/** A declared field that no source reads would never be repaired. */
async function hasNoUnknownField(tenant: Tenant, object: KubeObject): Promise<void> {
  assert.doesNotMatch(
    condition(await tenant.kube.get(object), "UpToDate")?.message ?? "",
    /cannot be read/,
  );
}

async function createToDelete(tenant: Tenant, subject: Subject): Promise<void> {
  const object = await tenant.provision(subject.kind, "subject", subject.forProvider);
  assert.deepEqual(await subject.read(), subject.created);
  assert.deepEqual(object.metadata.finalizers, [FINALIZER]);
  const created = object.metadata.annotations["crossplane.io/external-create-succeeded"];
  assert.equal(Boolean(created), !subject.alwaysExists);
  assert.ok(externalName(object));
  assert.equal(object.status.atProvider.id, externalName(object));
  if (created) await tenant.event(object, "CreatedExternalResource");

  await tenant.settle();
  await tenant.staysUntouched();
  assert.deepEqual(tenant.writesTo(object), []);
  await hasNoUnknownField(tenant, object);

  await subject.decorate?.();
  const before = tenant.snapshot();
  await subject.drift();
  await becomes(subject, subject.created);
  if (!subject.driftDeletes) await tenant.event(object, "UpdatedExternalResource");
  await tenant.settle();
  assert.deepEqual(tenant.snapshot(), before, "the repair changed more than had drifted");

  await tenant.edit(object, subject.edit);
  await becomes(subject, subject.edited);
  await tenant.ready(object);
  await hasNoUnknownField(tenant, object);

  if (subject.asksFirst) {
    await tenant.kube.delete(object);
    await tenant.reports(object, "Synced=False", /deletion is held/);
    await tenant.follow(object, "To delete this one");
    await tenant.kube.gone(object);
  } else {
    await tenant.remove(object);
  }
  assert.deepEqual(await subject.read(), subject.left);
}

async function observeToOrphan(tenant: Tenant, subject: Subject): Promise<void> {
  const { kind, forProvider } = subject;
  const externalName = await subject.seed();
  tenant.mark();

  const observer = await tenant.provision(kind, "observer", forProvider, {
    externalName,
    policies: ["Observe"],
  });
  await subject.drift();
  await tenant.reports(observer, subject.driftDeletes ? "Synced=False" : "UpToDate=False");
  if (subject.driftDeletes) {
    await subject.seed();
    await tenant.ready(observer);
  }
  await tenant.remove(observer);
  assert.deepEqual(tenant.externalWrites(), []);
  assert.notEqual(await subject.read(), undefined);

  const imported = await tenant.provision(kind, "imported", forProvider, { externalName });
  await becomes(subject, subject.created);
  assert.equal(imported.metadata.annotations["crossplane.io/external-create-succeeded"], undefined);
  await tenant.settle();

  const managementPolicies = ["Observe", "Create", "Update", "LateInitialize"];
  await tenant.kube.patch(imported, { spec: { managementPolicies } });
  await tenant.remove(imported);
  assert.deepEqual(tenant.externalWrites(), []);
  assert.deepEqual(await subject.read(), subject.created);
}

async function whatPeopleDo(tenant: Tenant, subject: Subject): Promise<void> {
  const { kind, forProvider } = subject;
  const manifest = tenant.manifest(kind, "subject", forProvider);
  let object = await tenant.provision(kind, "subject", forProvider);
  await tenant.settle();
  const id = boundId(await tenant.kube.get(object));
  const keepsItsResource = async (): Promise<void> => {
    await tenant.ready(object);
    await tenant.settle();
    assert.equal(boundId(await tenant.kube.get(object)), id);
    assert.deepEqual(await subject.read(), subject.created);
  };

  await tenant.kube.apply(manifest);
  await tenant.annotate(object, { "crossplane.io/external-name": "another" });
  await tenant.reports(object, "ExternalNameIgnored=True", /start-afresh/);
  await tenant.annotate(object, { "crossplane.io/external-name": null });
  await tenant.kube.until(object, externalName);
  await tenant.staysUntouched();

  // A copy clashes or, where the object's own name is the resource's, makes another.
  const copy = await tenant.createFrom(await tenant.kube.get(object), "copy");
  assert.notEqual(boundId(await tenant.kube.until(copy, (now) => condition(now, "Synced"))), id);
  await tenant.remove(copy);
  await keepsItsResource();

  const backup = await tenant.kube.get(object);
  await tenant.lose(object);
  object = await tenant.createFrom(backup, "subject");
  await tenant.ready(object);
  await tenant.staysUntouched();
  await keepsItsResource();

  const old = object;
  object = await tenant.create(kind, "moved", forProvider, { externalName: externalName(backup) });
  await tenant.remove(old);
  await keepsItsResource();

  await tenant.repoint(true);
  await tenant.reports(object, "Synced=False", /its config now leads to/);
  await tenant.edit(object, subject.edit);
  await tenant.reports(object, "Synced=False", /its config now leads to/);
  await tenant.staysUntouched();
  await tenant.repoint(false);
  await becomes(subject, subject.edited);
}

/** Run each with a fresh tenant and subject. */
export const SCENARIOS: Record<string, (tenant: Tenant, subject: Subject) => Promise<void>> = {
  "create, settle, drift, edit, delete": createToDelete,
  "observe only, import, orphan": observeToOrphan,
  "apply again, copy, restore, move, repoint": whatPeopleDo,
};
