import assert from "node:assert/strict";
import { condition } from "../../harness/objects.ts";
import { eventually } from "../../harness/wait.ts";
import type { worldTests } from "../github/world.ts";

export function drift(test: ReturnType<typeof worldTests>): void {
  test("an observer shows it in a column, a warning and a metric", async (w) => {
    const team = w.org.addTeam("core", { description: "ours" });
    const extras = { externalName: `${team.id}`, policies: ["Observe"] };
    const object = await w.provision("Team", "core", { description: "ours" }, extras);
    const drifted = async () =>
      (await w.stage.provider.metrics()).sum("frugal_managed_resource_drifted", {
        gvk: `${w.apiVersion}, Kind=Team`,
      });
    team.description = "theirs";
    assert.equal((await w.event(object, "Drifted")).type, "Warning");
    await w.reports(object, "Drifted=True");
    assert.match(await w.shell(`kubectl get teams -n ${w.name}`), /DRIFT .*\ncore .* description /);
    await eventually(async () => assert.equal(await drifted(), 1));
    team.description = "ours";
    await w.kube.until(object, (now) => !condition(now, "Drifted"));
    await eventually(async () => assert.equal(await drifted(), 0));
    team.delete();
    await w.reports(object, "Drifted=True", /missing/);
  });

  test("a reviewer's login keeps to the user who first had it", async (w) => {
    const api = w.org.addRepository("api");
    const [alice, bob] = ["alice", "bob"].map((login) => w.org.addMember(login));
    const reviewers = [{ logins: ["Alice"], users: [bob.id] }];
    await w.provision("Environment", "prod", { repository: "api", environment: "prod", reviewers });
    const environment = api.environments.get("prod");
    await w.settle();
    alice.rename("alicia");
    const usurper = w.org.addMember("alice");
    await w.staysUntouched();
    environment.reviewers = [usurper];
    await eventually(() =>
      assert.deepEqual(environment.reviewers.map(({ id }) => id).sort(), [alice.id, bob.id]),
    );
  });
}
