// Items and Mirrors on one cluster, with its garbage collector.
import { describe } from "node:test";
import { crds } from "../harness/paths.ts";
import { Stage } from "../harness/stage.ts";
import { accessTests } from "./collection/access.suite.ts";
import { costTests, rbacTest, restartTest } from "./collection/alone.suite.ts";
import { exampleTests } from "./collection/examples.suite.ts";
import { itemTests } from "./collection/items.suite.ts";
import { jobTests } from "./collection/jobs.suite.ts";
import { mirrorTests } from "./collection/mirrors.suite.ts";
import { shapeTests } from "./collection/shapes.suite.ts";

const stage = new Stage({ crds: crds("collection"), controllers: ["garbagecollector"] });

rbacTest(stage);
describe("collections", { concurrency: 16 }, () => {
  exampleTests(stage);
  mirrorTests(stage);
  jobTests(stage);
  itemTests(stage);
  accessTests(stage);
  shapeTests(stage);
});
restartTest(stage);
costTests(stage);
