// What people do to manifests and to resources, and the defaults that make that safe.
import { describe } from "node:test";
import { crds } from "../harness/paths.ts";
import { Stage } from "../harness/stage.ts";
import { worldTests } from "./github/world.ts";
import { access } from "./people/access.suite.ts";
import { binding } from "./people/binding.suite.ts";
import { items } from "./people/items.suite.ts";
import { losses } from "./people/losses.suite.ts";
import { pruning } from "./people/pruning.suite.ts";

describe("what people do", { concurrency: 16 }, () => {
  const stage = new Stage({
    crds: [...crds("github"), ...crds("collection")],
    flags: { debug: true },
  });
  for (const [name, suite] of Object.entries({ pruning, binding, access, losses })) {
    suite(worldTests(stage, name));
  }
  items(stage);
});
