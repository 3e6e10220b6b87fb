// Pull requests in the simulator, and Mirrors of them, for tests and the benchmark.
import type { Repository } from "../../github-simulator/state/repository.ts";
import type { Fields, KubeObject } from "../../harness/objects.ts";
import type { World } from "./world.ts";

export function openPull(repository: Repository, head: string, more: Fields = {}): Fields {
  if (!repository.git.resolve()) repository.git.writeFile("README.md", "Hello");
  if (!head.includes(":")) repository.git.addBranch(head);
  const fields = {
    state: "open",
    title: "A change",
    head,
    base: "main",
    created_at: "2027-01-01T00:00:00Z",
  };
  return editPull(repository, repository.documents.add("pulls", fields), more, "opened");
}

export function editPull(
  repository: Repository,
  { id }: Fields,
  fields: Fields,
  action: string,
): Fields {
  const pull = repository.documents.patch(`pulls/${id}`, fields);
  repository.emit("pull_request", action);
  return pull;
}

export function createMirror(w: World, name: string, forProvider: Fields): Promise<KubeObject> {
  const apiVersion = "collection.frugal.crossplane.io/v1alpha1";
  return w.createFrom({ ...w.manifest("Mirror", name, forProvider), apiVersion }, name);
}
