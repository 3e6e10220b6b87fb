// An object writes only to the resource that it created or was given.
import assert from "node:assert/strict";
import { boundId, condition, externalName } from "../../harness/objects.ts";
import { through } from "../../harness/tenant.ts";
import { eventually } from "../../harness/wait.ts";
import { credentialsFor } from "../github/world.ts";

export function binding(test) {
  test("an unchanged manifest does not follow an old name to a newcomer", async (w) => {
    const ours = w.org.addRepository("shop");
    const team = w.org.addTeam("Platform");
    const manifest = (name) => w.manifest("Repository", "shop", { name }, { externalName: "shop" });
    const repository = await w.provision(
      "Repository",
      "shop",
      { name: "shop" },
      { externalName: "shop" },
    );
    const grant = { teamId: `${team.id}`, repositoryRef: { name: "shop" }, permission: "admin" };
    await w.provision("TeamRepository", "grant", grant);
    await w.kube.apply(manifest("shop-legacy"));
    await eventually(() => assert.equal(ours.name, "shop-legacy"));
    await w.settle();

    const newcomer = w.org.addRepository("shop");
    await w.kube.apply(manifest("shop-legacy"));
    await w.staysUntouched();
    assert.equal(externalName(await w.ready(repository)), "shop");
    await w.remove(repository);
    assert.equal(w.org.repository("shop"), newcomer);
    assert.equal(team.grants.get(newcomer), undefined);
    assert.equal(w.org.repository("shop-legacy"), undefined);
  });

  test("an imported protection that was made again is still enforced after an apply", async (w) => {
    const api = w.org.addRepository("api");
    const extras = { externalName: api.addProtection("main", { isAdminEnforced: true }).nodeId };
    const forProvider = { repositoryId: "api", pattern: "main", enforceAdmins: true };
    const manifest = JSON.stringify(w.manifest("BranchProtection", "main", forProvider, extras));
    const apply = () => w.stage.cluster.kubectl(["apply", "--server-side", "-f", "-"], manifest);
    await apply();
    await w.ready(JSON.parse(manifest));
    api.protection("main").delete();
    await eventually(() => assert.ok(api.protection("main")));
    await w.settle();

    await apply();
    api.protection("main").edit({ isAdminEnforced: false });
    await eventually(() => assert.ok(api.protection("main").settings.isAdminEnforced));
    await w.lose(JSON.parse(manifest));
  });

  for (const way of ["base_url", "providerConfigRef"]) {
    test(`a ${way} that leads to a namesake stops the object`, (w) =>
      w.beside(async (other) => {
        const theirs = other.org.addRepository("shop", { visibility: "private" });
        const object = await w.provision("Repository", "shop", {
          name: "shop",
          visibility: "public",
        });
        if (way === "base_url") await w.setCredentials(credentialsFor(other.github));
        else await w.kube.patch(object, through(other.config));
        await w.reports(object, "Synced=False", /its config now leads to/);
        await w.kube.delete(object);
        await other.staysUntouched();
        assert.equal(theirs.settings.visibility, "private");

        await w.follow(object, "let the object go");
        await w.kube.gone(object);
        assert.ok(w.org.repository("shop") && other.org.repository("shop"));
      }));
  }

  test("another owner gets no team and no invitation, and the first is resumed", async (w) => {
    w.org.addMember("alice");
    const team = await w.provision("Team", "core", { name: "Core" });
    const member = await w.provision("Membership", "alice", { username: "alice" });
    await w.settle();
    await w.repoint(true);
    for (const each of [team, member])
      await w.reports(each, "Synced=False", /now leads to \S+\/other/);
    await w.repoint(false);
    assert.equal(boundId(await w.ready(team)), boundId(team));
    await w.staysUntouched();
  });

  test("an exported copy makes a repository of its own, and inherits nothing", async (w) => {
    const original = await w.provision("Repository", "vault", {
      name: "vault",
      visibility: "private",
    });
    const vault = w.org.repository("vault");
    const copy = await w.createFrom(original, "site", { name: "site", visibility: "public" });
    await w.ready(copy);
    assert.deepEqual([vault.name, vault.settings.visibility], ["vault", "private"]);
    await w.remove(original);
    assert.deepEqual(
      [...w.org.repositories.values()].map(({ name }) => name),
      ["site"],
    );
    assert.notEqual(w.org.repository("site"), vault);
  });

  test("a manifest that moves ahead of its Secret keeps its repository", async (w) => {
    const old = await w.provision("Repository", "shop", { name: "shop" });
    const shop = w.org.repository("shop");
    const secretRef = { name: "late", namespace: w.name, key: "credentials" };
    const spec = { credentials: { source: "Secret", secretRef } };
    const config = await w.kube.create({ ...w.config, metadata: { name: `${w.name}-late` }, spec });
    const moved = await w.create("Repository", "moved", { name: "shop" }, through(config));
    await w.kube.delete(old);
    await w.reports(old, "Synced=False", /deletion is held, since Repository \S+\/moved names/);

    // Another token of the same owner, so GitHub has to say that it may write.
    const credentials = credentialsFor(w.github, {
      token: w.github.addToken({ user: w.github.admin }).value,
    });
    await w.kube.create({
      ...w.secret,
      metadata: { name: "late", namespace: w.name },
      stringData: { credentials },
    });
    await w.kube.gone(old);
    await w.ready(moved);
    assert.equal(w.org.repository("shop"), shop);
  });

  test("a tenant with a useless token blocks no create and inherits no grant", async (w) => {
    const token = w.github.addToken({ user: w.github.state.addUser("mallory") }).value;
    w.github.inject({ token, write: true, status: 403 });
    const useless = through(await w.addConfig({ token }));
    const squatter = await w.create("Repository", "squatter", { name: "shop" }, useless);
    await w.reports(squatter, "Synced=False", /403/);
    await w.provision("Repository", "shop", { name: "shop" });

    const team = w.org.addTeam("Platform");
    const forProvider = { teamId: `${team.id}`, repository: "shop", permission: "admin" };
    const grant = await w.provision("TeamRepository", "grant", forProvider);
    const heir = await w.create("TeamRepository", "heir", forProvider, useless);
    await w.reports(heir, "Synced=False", /already managed/);
    await w.kube.delete(grant);
    await w.reports(grant, "Synced=False", /deletion is held.*within ten minutes/);
    await w.follow(grant, "To delete this one");
    await w.kube.gone(grant);
    assert.equal(team.grants.size, 0);
  });

  test("a bypass stays with a renamed team, and is not given to the next of that name", async (w) => {
    const api = w.org.addRepository("api");
    const first = w.org.addTeam("Release", { privacy: "closed" });
    first.grant(api, "push");
    const other = w.org.addTeam("Other", { privacy: "closed" });
    other.grant(api, "push");
    const reviews = (count) => [
      {
        requiredApprovingReviewCount: count,
        pullRequestBypassers: ["acme/release", "acme/other"].slice(0, count),
      },
    ];
    const forProvider = {
      repositoryId: "api",
      pattern: "main",
      requiredPullRequestReviews: reviews(1),
    };
    const object = await w.provision("BranchProtection", "main", forProvider);
    first.rename("Shipping");
    w.org.addTeam("Release", { privacy: "closed" }).grant(api, "push");
    await w.settle();
    await w.edit(object, { requiredPullRequestReviews: reviews(2) });
    await w.ready(object);
    assert.deepEqual(
      w.writes().map(({ body }) => body.variables.input.bypassPullRequestActorIds),
      [[first.nodeId, other.nodeId]],
    );
    assert.equal(condition(await w.kube.get(object), "UpToDate"), undefined);
  });

  test("a grant is not given on a newcomer that has its repository's name", async (w) => {
    const [team, first] = [w.org.addTeam("Platform"), w.org.addRepository("shop")];
    const grant = await w.provision("TeamRepository", "grant", {
      teamId: "platform",
      repository: "shop",
    });
    first.delete();
    const newcomer = w.org.addRepository("shop");
    await w.reports(grant, "Synced=False", /has taken that name/);
    assert.equal(team.grants.get(newcomer), undefined);
    await w.follow(grant, "to follow the name");
    await eventually(() => assert.equal(team.grants.get(newcomer), "read"));
  });

  test("an edit to a grant does not land on a newcomer that no poll has shown yet", async (w) => {
    await w.reconfigure({ pollInterval: "1h" });
    const [team, first] = [w.org.addTeam("Platform"), w.org.addRepository("shop")];
    const grant = await w.provision("TeamRepository", "grant", {
      teamId: "platform",
      repository: "shop",
    });
    first.rename("shop-legacy");
    const newcomer = w.org.addRepository("shop");
    await w.edit(grant, { permission: "admin" });
    await w.ready(grant);
    assert.deepEqual([team.grants.get(first), team.grants.get(newcomer)], ["admin", undefined]);
  });

  test("an environment that GitHub makes while refusing it is ours, and the refusal shows", async (w) => {
    const api = w.org.addRepository("api");
    const route = "PUT /repos/{owner}/{repo}/environments/{environment_name}";
    w.github.inject({ route, status: 422, afterEffect: true, times: 1 });
    const refusal = w.github.inject({ route, status: 422 });
    const object = await w.create("Environment", "prod", {
      repository: "api",
      environment: "prod",
      waitTimer: 5,
    });
    await eventually(() => Object.assign(api.environments.get("prod"), { waitTimer: 0 }));

    await w.reports(object, "Synced=False", /update failed.*422/);
    refusal.remove();
    await w.edit(object, { waitTimer: 6 });
    await w.ready(object);
  });
}
