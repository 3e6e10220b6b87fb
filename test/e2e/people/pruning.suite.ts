// One `kubectl delete` must not be able to empty an organisation.
import assert from "node:assert/strict";
import { condition, isReady } from "../../harness/objects.ts";
import { eventually, mapConcurrently } from "../../harness/wait.ts";
import { setValues, value } from "../github-organization/fixtures.ts";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** 200 manifests with no external name, whose children refer to their parents. */
function organization(w) {
  const users = [w.github.admin.login, ...times(23, (i) => w.org.addMember(`user${i}`).login)];
  const repositoryRef = (i) => ({ name: `repository-${i % 20}` });
  const teamIdRef = (i) => ({ name: `team-${i % 16}` });
  const rules = { target: "branch", enforcement: "active", rules: [{ deletion: true }] };
  const rows = {
    Repository: times(20, (i) => ({ name: `repository-${i}` })),
    Team: times(16, (i) => ({ name: `team-${i}` })),
    Membership: users.map((username) => ({ username })),
    TeamRepository: times(50, (i) => ({
      teamIdRef: teamIdRef(i),
      repositoryRef: repositoryRef(i),
    })),
    TeamMembership: times(30, (i) => ({ teamIdRef: teamIdRef(i), username: users[1 + (i % 23)] })),
    BranchProtection: times(20, (i) => ({ repositoryIdRef: repositoryRef(i), pattern: "main" })),
    RepositoryRuleset: times(20, (i) => ({
      repositoryRef: repositoryRef(i),
      name: "Main",
      ...rules,
    })),
    RepositoryWebhook: times(10, (i) => ({
      repositoryRef: repositoryRef(i),
      events: ["push"],
      configuration: [{ urlSecretRef: value("url"), secretSecretRef: value("secret") }],
    })),
    ActionsSecret: times(10, (i) => ({
      repositoryRef: repositoryRef(i),
      secretName: "TOKEN",
      plaintextValueSecretRef: value("secret"),
    })),
  };
  return Object.entries(rows).map(([kind, all]) =>
    all.map((forProvider, i) => w.manifest(kind, `${kind.toLowerCase()}-${i}`, forProvider)),
  );
}

export function pruning(test) {
  const slowly = { config: { pollInterval: "10s" } };
  test(
    "deleting all 200 objects deletes nothing, and one annotation undoes it",
    slowly,
    async (w, t) => {
      await setValues(w, { url: "https://example.com/hook", secret: "hush-hush" });
      const byKind = organization(w);
      const all = byKind.flat();
      assert.equal(all.length, 200);
      const left = async () =>
        (await Promise.all(byKind.map(([first]) => w.kube.list(first)))).flat();
      const apply = async () => {
        await mapConcurrently(all, 8, (each) =>
          w.create(each.kind, each.metadata.name, each.spec.forProvider),
        );
        for (const objects of byKind) await w.kube.untilAll(objects, isReady);
      };
      await apply();
      await w.settle();

      const kinds = byKind.map(([{ kind }]) => `${kind}.github.frugal.crossplane.io`).join();
      await w.stage.cluster.kubectl(["delete", kinds, "--all", "--wait=false", "-n", w.name]);
      await eventually(async () => {
        const held = (await left()).filter((each) =>
          /^deletion is held/.test(condition(each, "Synced")?.message),
        );
        assert.equal(held.length, 200);
      });
      await w.follow(all[0], "To keep them all");
      await eventually(async () => assert.equal((await left()).length, 0));
      await apply();
      await w.staysUntouched();
      assert.equal(w.org.members.size, 24);

      const composite = [
        "Repository",
        "BranchProtection",
        "RepositoryRuleset",
        "RepositoryWebhook",
        "ActionsSecret",
      ].map((kind) => all.find((each) => each.kind === kind));
      for (const objects of [[all[19]], composite]) {
        const began = Date.now();
        await Promise.all(objects.map((each) => w.remove(each)));
        t.diagnostic(`deleting ${objects.length} took ${Date.now() - began} ms`);
      }
      assert.equal(w.org.repositories.size, 18);
    },
  );
}
