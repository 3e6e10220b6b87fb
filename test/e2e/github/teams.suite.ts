// Team and TeamMembership, and GitHub's traps.
import assert from "node:assert/strict";
import { condition, externalName } from "../../harness/objects.ts";
import { eventually } from "../../harness/wait.ts";

const closed = { privacy: "closed" };

const membership = (w, username, role = "member", teamId = "core") =>
  w.create("TeamMembership", username.toLowerCase(), { teamId, username, role });

export function teams(test) {
  test("the creator is removed unless createDefaultMaintainer is set", async (w) => {
    await w.provision("Team", "bare", { name: "bare" });
    await w.provision("Team", "kept", { name: "kept", createDefaultMaintainer: true });
    assert.equal(w.org.team("bare").members.get(w.github.admin), undefined);
    assert.equal(w.org.team("kept").members.get(w.github.admin), "maintainer");
  });

  test("a failure to remove the creator does not lose the team", async (w) => {
    w.github.inject({ route: /^DELETE .*memberships/, status: 500, times: 1 });
    const object = await w.provision("Team", "core", { name: "Core" });
    assert.equal(externalName(object), `${w.org.team("core").id}`);
    assert.equal(w.methods().filter((method) => method === "POST").length, 1);
  });

  test("a team adopted by slug is tracked, and referred to, by id", async (w) => {
    const team = w.org.addTeam("Site Reliability");
    const extras = { externalName: "site-reliability" };
    const object = await w.provision("Team", "sre", { name: "Site Reliability" }, extras);
    assert.equal(object.status.atProvider.id, `${team.id}`);
    assert.deepEqual(w.externalWrites(), []);

    await w.edit(object, { name: "Operations" });
    await w.kube.until(object, (o) => o.status.atProvider.slug === "operations");
    const stranger = w.org.addTeam("Site Reliability");
    const api = w.org.addRepository("api");
    await w.provision("TeamRepository", "grant", { teamIdRef: { name: "sre" }, repository: "api" });
    assert.deepEqual([team.grants.has(api), stranger.grants.has(api)], [true, false]);
  });

  test("a name that is not its own slug still clashes", async (w) => {
    w.org.addTeam("R&D / Ops?");
    const object = await w.create("Team", "ops", { name: "R&D / Ops?" });
    await w.reports(object, "Synced=False", /crossplane\.io\/external-name/);
    await w.remove(object);
    assert.ok(!w.methods().includes("DELETE"));
  });

  test("a rename, ours or theirs, keeps the team", async (w) => {
    const object = await w.provision("Team", "core", { name: "Core" });
    const team = w.org.team("core");
    await w.settle();
    await w.edit(object, { name: "Kernel" });
    await w.kube.until(object, (o) => o.status.atProvider.slug === "kernel");
    await w.polls();
    team.rename("Theirs");
    await eventually(() => assert.equal(team.slug, "kernel"));
    assert.deepEqual(w.methods(), ["PATCH", "PATCH"]);
  });

  test("a parent is set by slug or id, repaired and cleared", async (w) => {
    const [first, second] = ["First", "Second"].map((name) => w.org.addTeam(name, closed));
    const forProvider = { name: "child", parentTeamId: "first", ...closed };
    const object = await w.provision("Team", "child", forProvider);
    const child = w.org.team("child");
    assert.equal(child.parent?.id, first.id);
    await w.settle();
    await w.staysUntouched();

    child.parent = null;
    await eventually(() => assert.equal(child.parent?.id, first.id));
    await w.edit(object, { parentTeamId: `${second.id}` });
    await eventually(() => assert.equal(child.parent?.id, second.id));
    await w.edit(object, { parentTeamId: "" });
    await eventually(() => assert.ok(!child.parent));
    await w.ready(object);
  });

  test("a parent that the create dropped is patched in", async (w) => {
    const parent = w.org.addTeam("Parent", closed);
    const held = w.github.hold({ route: "POST /orgs/{org}/teams", afterEffect: true });
    await w.create("Team", "child", { name: "child", parentTeamId: "parent", ...closed });
    await held.arrived;
    w.org.team("child").parent = null;
    held.release();
    await eventually(() => assert.equal(w.org.team("child").parent?.id, parent.id));
  });

  test("deleting a team does not take its child teams with it", async (w) => {
    const object = await w.provision("Team", "core", { name: "Core", ...closed });
    const child = w.org.addTeam("Child", { parent: w.org.team("core"), ...closed });
    await w.kube.delete(object);
    await w.reports(object, "Synced=False", /child teams.*child/);
    child.parent = null;
    await w.kube.gone(object);
    assert.deepEqual([...w.org.teams.keys()], ["child"]);
  });

  test("a missing parent is named, and no team is made without it", async (w) => {
    const forProvider = { name: "child", parentTeamId: "nobody", ...closed };
    await w.reports(await w.create("Team", "child", forProvider), "Synced=False", /nobody/);
    assert.equal(w.org.team("child"), undefined);
  });

  test("an owner declared a member is accepted as a maintainer", async (w) => {
    w.org.addTeam("Core");
    w.org.addMember("boss", "admin");
    const object = await w.ready(await membership(w, "boss"));
    await w.reports(object, "UpToDate=False", /owner/);
    await w.polls();
    assert.deepEqual(w.methods(), ["PUT"]);
    await w.ready(object);
  });

  test("an invitee exists but is not ready, and is invited once", async (w) => {
    w.org.addTeam("Core");
    const bob = w.github.state.addUser("bob");
    const object = await membership(w, "bob", "maintainer");
    await w.reports(object, "Synced=True");
    await w.polls(4);
    assert.equal(condition(await w.kube.get(object), "Ready").status, "False");

    w.org.acceptInvitation(bob);
    await w.ready(object);
    assert.equal(w.org.team("core").members.get(bob), "maintainer");
    assert.deepEqual(w.methods(), ["PUT"]);
  });

  test("deleting a pending membership withdraws it", async (w) => {
    const team = w.org.addTeam("Core");
    const bob = w.github.state.addUser("bob");
    const object = await membership(w, "bob");
    await w.reports(object, "Synced=True");
    await w.remove(object);
    assert.deepEqual(w.methods(), ["PUT", "DELETE"]);
    assert.equal(team.members.get(bob), undefined);
  });

  test("a child team's member is not a member of the parent", async (w) => {
    const parent = w.org.addTeam("Core", closed);
    const child = w.org.addTeam("Child", { parent, ...closed });
    const alice = w.org.addMember("alice");
    child.members.set(alice, "member");
    const object = await w.ready(await membership(w, "alice"));
    assert.equal(parent.members.get(alice), "member");
    await w.settle();

    parent.members.delete(alice);
    await eventually(() => assert.equal(parent.members.get(alice), "member"));
    await w.remove(object);
    assert.deepEqual([parent.members.get(alice), child.members.get(alice)], [undefined, "member"]);
  });

  test("logins and slugs ignore case", async (w) => {
    w.org.addTeam("Core").members.set(w.org.addMember("Alice"), "member");
    await w.ready(await membership(w, "aLICE", "member", "CORE"));
    await w.staysUntouched();
  });

  test("members beyond the first page are seen", async (w) => {
    const team = w.org.addTeam("Core");
    const users = Array.from({ length: 120 }, (_, index) => w.org.addMember(`user-${index}`));
    for (const user of users) team.members.set(user, "member");
    const chosen = [0, 30, 60, 99, 100, 119];
    await Promise.all(chosen.map(async (index) => w.ready(await membership(w, `user-${index}`))));
    await w.staysUntouched();
    team.members.set(users[119], "maintainer");
    await eventually(() => assert.equal(team.members.get(users[119]), "member"));
  });

  test("partial GraphQL data removes no one from view", async (w) => {
    w.org.addTeam("Core").members.set(w.org.addMember("alice"), "member");
    const object = await w.ready(await membership(w, "alice"));
    await w.settle();
    const fault = w.github.inject({ route: "POST /graphql", failField: "members", times: 3 });
    await eventually(() => assert.equal(fault.hits, 3));
    await w.staysUntouched();
    await w.ready(object);
  });

  test("an unknown user or team is named", async (w) => {
    w.org.addTeam("Core");
    w.org.addMember("alice");
    await w.reports(await membership(w, "nobody"), "Synced=False", /nobody/);
    const lost = await membership(w, "alice", "member", "nowhere");
    await w.reports(lost, "Synced=False", /nowhere/);
    await w.remove(lost);
  });

  test("editing teamId moves a membership", async (w) => {
    const [core, edge] = ["Core", "Edge"].map((name) => w.org.addTeam(name));
    const alice = w.org.addMember("alice");
    const object = await w.ready(await membership(w, "alice"));
    await w.edit(object, { teamId: "edge" });
    await w.kube.until(object, (o) => externalName(o) === "edge:alice");
    assert.deepEqual([core.members.get(alice), edge.members.get(alice)], [undefined, "member"]);
  });

  const promoting = { simulator: { quirks: { promotesFirstMember: true } } };
  test("a member whom GitHub promotes is not fought over", promoting, async (w) => {
    w.org.addTeam("Core");
    w.org.addMember("alice");
    await w.reports(await membership(w, "alice"), "Synced=False", /role/);
    await w.polls();
    assert.deepEqual(w.methods(), ["PUT", "PUT"]);
  });

  test("ldapDn is sent at creation and shown", {
    simulator: { profile: "enterprise-server" },
  }, async (w) => {
    const ldapDn = "cn=core,ou=teams,dc=example,dc=com";
    const object = await w.provision("Team", "core", { name: "Core", ldapDn });
    assert.equal(w.org.team("core").ldapDn, ldapDn);
    await w.settle();
    assert.equal((await w.ready(object)).status.atProvider.ldapDn, ldapDn);
  });
}
