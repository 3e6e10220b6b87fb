// The kinds inside a repository or an organisation, on one cluster and one provider.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { crds } from "../harness/paths.ts";
import { Stage } from "../harness/stage.ts";
import { worldTests } from "./github/world.ts";
import { contents } from "./github-organization/contents.suite.ts";
import { SECRET_MARK } from "./github-organization/fixtures.ts";
import { kinds } from "./github-organization/kinds.suite.ts";
import { people } from "./github-organization/people.suite.ts";
import { quirks } from "./github-organization/quirks.suite.ts";
import { rules } from "./github-organization/rules.suite.ts";
import { secrets, secretsAlone } from "./github-organization/secrets.suite.ts";
import { sets } from "./github-organization/sets.suite.ts";

const stage = new Stage({ crds: crds("github"), flags: { debug: true } });

describe("a GitHub organisation", { concurrency: 24 }, () => {
  for (const [name, suite] of Object.entries({
    kinds,
    quirks,
    sets,
    people,
    rules,
    secrets,
    contents,
  })) {
    suite(worldTests(stage, name));
  }
});

it("no secret value is in any event, debug log or metric", async () => {
  const events = await stage.cluster.kubectl(["get", "events", "--all-namespaces", "-o=json"]);
  const { text } = await stage.provider.metrics();
  for (const place of [events, stage.provider.log.join("\n"), text]) {
    assert.notEqual(place, "");
    assert.doesNotMatch(place, SECRET_MARK);
  }
});

secretsAlone(worldTests(stage, "restart"));
