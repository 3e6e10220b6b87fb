import assert from "node:assert/strict";
import type { Fields, KubeObject } from "../../harness/objects.ts";
import type { Tenant } from "../../harness/tenant.ts";
import { eventually } from "../../harness/wait.ts";

export const REMOVE = { action: "Remove", removeAfter: "2s" };

export async function shown(tenant: Tenant, object: KubeObject): Promise<Fields> {
  return (await tenant.kube.get(object)).status?.atProvider ?? {};
}

/** Waits until an Inventory finds just these, each as "Kind externalName". */
export function finds(tenant: Tenant, inventory: KubeObject, expected: string[]): Promise<void> {
  return eventually(async () => {
    const { undeclared, found = [] } = await shown(tenant, inventory);
    const names = found.map(({ kind, externalName }: Fields) => `${kind} ${externalName}`);
    assert.deepEqual([undeclared, names.toSorted()], [expected.length, expected.toSorted()]);
  });
}
