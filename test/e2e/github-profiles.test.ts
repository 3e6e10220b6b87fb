import { describe } from "node:test";
import { crds } from "../harness/paths.ts";
import { Stage } from "../harness/stage.ts";
import { worldTests } from "./github/world.ts";
import { profiles } from "./github-organization/profiles.suite.ts";

const stage = new Stage({ crds: crds("github") });

describe("every GitHub kind", { concurrency: 24 }, () => profiles(worldTests(stage, "profiles")));
