// Kubernetes objects as tests see them, and Crossplane's conventions for reading them.

// biome-ignore lint/suspicious/noExplicitAny: tests reach into objects of any schema.
export type Fields = Record<string, any>;

export interface KubeObject extends Fields {
  apiVersion: string;
  kind: string;
  metadata: { name: string; namespace?: string } & Fields;
}

export interface Condition {
  type: string;
  status: "True" | "False" | "Unknown";
  reason: string;
  message?: string;
  observedGeneration?: number;
}

export const EXTERNAL_NAME = "crossplane.io/external-name";
export const PAUSED = "crossplane.io/paused";
export const POLL_INTERVAL = "crossplane.io/poll-interval";
export const FINALIZER = "finalizer.managedresource.crossplane.io";

export function externalName(object: KubeObject): string | undefined {
  return object.metadata.annotations?.[EXTERNAL_NAME];
}

/** Which resource the object is bound to. */
export function boundId(object: KubeObject): string | undefined {
  return object.metadata.annotations?.["frugal.crossplane.io/id"];
}

/** The condition of this type, unless it speaks of an earlier spec. */
export function condition(object: KubeObject, type: string): Condition | undefined {
  const conditions: Condition[] = object.status?.conditions ?? [];
  const found = conditions.find((each) => each.type === type);
  const { generation } = object.metadata;
  return (found?.observedGeneration ?? generation) === generation ? found : undefined;
}

export function isReady(object: KubeObject): boolean {
  return ["Synced", "Ready"].every((type) => condition(object, type)?.status === "True");
}
