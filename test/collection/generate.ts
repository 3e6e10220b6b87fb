import assert from "node:assert/strict";
import { parseAllDocuments } from "yaml";
import { frugal } from "../e2e/cli/run.ts";
import type { Cluster } from "../harness/cluster.ts";
import type { KubeObject } from "../harness/objects.ts";
import { eventually } from "../harness/wait.ts";

/** What `generate` prints for a document. */
export async function generate(
  document: string,
  group: string,
  baseUrl: string,
  ...flags: string[]
) {
  const args = ["generate", "--openapi=-", `--group=${group}`, `--base-url=${baseUrl}`, ...flags];
  const { status, stdout, stderr } = await frugal(args, {}, document);
  assert.equal(status, 0, stderr);
  const objects: KubeObject[] = parseAllDocuments(stdout).map((each) => each.toJS());
  const ofKind = (kind: string) => objects.filter((object) => object.kind === kind);
  return {
    stdout,
    stderr,
    ofKind,
    crds: ofKind("CustomResourceDefinition"),
    config: objects.at(-1) as KubeObject,
  };
}

/** Applies that, but for the config, and waits until the kinds are served. */
export async function install(
  cluster: Cluster,
  { crds, ofKind }: Awaited<ReturnType<typeof generate>>,
) {
  const [own] = ofKind("ClusterRole");
  await cluster.grant(`tests-${own?.metadata.name}`, own?.rules);
  await cluster.kube.createAll(crds);
  for (const { spec } of crds) {
    await eventually(() =>
      cluster.kube.list({ apiVersion: `${spec.group}/v1alpha1`, kind: spec.names.kind }),
    );
  }
}
