import assert from "node:assert/strict";
import { it } from "node:test";
import { crds, load } from "../harness/paths.ts";
import { ROW } from "./collection/items.suite.ts";
import { ROWS as CORE } from "./github/kinds.suite.ts";
import { ROWS as INSIDE, SINGLETONS } from "./github-organization/kinds.suite.ts";
import { SUBJECTS } from "./iam/kinds.suite.ts";

it("every managed kind has a row in the shared scenario", () => {
  const kinds = ["github", "iam", "collection"]
    .flatMap((group) => crds(group))
    .flatMap(load)
    .map(({ spec }) => spec.names.kind)
    // A Mirror has no external resource.
    .filter((kind) => !/ProviderConfig|^Mirror$/.test(kind));
  const rows = [ROW.kind, ...[CORE, INSIDE, SINGLETONS, SUBJECTS].flatMap(Object.keys)];
  assert.deepEqual(kinds.sort(), rows.sort());
});
