import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { it } from "node:test";
import { crds, load, ROOT } from "../harness/paths.ts";
import { ROW } from "./collection/items.suite.ts";
import { ROWS as CORE } from "./github/kinds.suite.ts";
import { ALL_ROWS as INSIDE, SINGLETONS } from "./github-organization/rows.suite.ts";
import { SUBJECTS } from "./iam/kinds.suite.ts";

const kinds = ["github", "iam", "collection"]
  .flatMap((group) => crds(group))
  .flatMap(load)
  .map(({ spec }) => spec.names.kind)
  // These have no external resource of their own.
  .filter((kind) => !/ProviderConfig|^(Mirror|Inventory|RepositoryPolicy)$/.test(kind));

it("every managed kind has an example", () => {
  const shown = globSync(`${ROOT}/examples/**/*.yaml`)
    .flatMap(load)
    .map(({ kind }) => kind);
  assert.deepEqual(
    kinds.filter((kind) => !shown.includes(kind)),
    [],
  );
});

it("every managed kind has a row in the shared scenario", () => {
  const rows = [ROW.kind, ...[CORE, INSIDE, SINGLETONS, SUBJECTS].flatMap(Object.keys)];
  assert.deepEqual(kinds.sort(), rows.sort());
});
