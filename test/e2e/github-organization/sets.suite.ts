// The kinds that list everyone who may have access.
import assert from "node:assert/strict";
import { isReady } from "../../harness/objects.ts";
import { eventually } from "../../harness/wait.ts";

const listing = (logins) => ({ members: logins.map((username) => ({ username })) });
const loginsOf = (team) => [...team.members.keys()].map(({ login }) => login).sort();

function crowd(w, name, count) {
  const team = w.org.addTeam(name);
  const logins = Array.from({ length: count }, (_, index) => `${name}-${index}`);
  for (const login of logins) team.addMember(w.org.addMember(login), "member");
  return { team, logins };
}

export function sets(test) {
  test("emptying a large team is held, and an approval covers only those removals", async (w) => {
    const { team, logins } = crowd(w, "all", 70);
    const object = await w.provision("Members", "all", { teamId: "all", ...listing(logins) });
    await w.edit(object, listing(logins.slice(30)));
    await w.reports(object, "Synced=False", /removal of 30 links is held/);
    assert.equal(team.members.size, 70);
    await w.follow(object, "To go on");
    await eventually(() => assert.equal(team.members.size, 40));
    await w.edit(object, listing([]));
    await w.reports(object, "Synced=False", /removal of 40 links is held/);
    await w.kube.delete(object);
    await w.kube.gone(object);
    assert.equal(team.members.size, 40);
  });

  test("many small teams that are emptied together are all held", async (w) => {
    const crowds = ["a", "b", "c", "d", "e", "f"].map((name) => crowd(w, name, 5));
    const objects = await Promise.all(
      crowds.map(({ team, logins }) =>
        w.provision("Members", team.slug, { teamId: team.slug, ...listing(logins) }),
      ),
    );
    await Promise.all(objects.map((object) => w.edit(object, listing([]))));
    for (const object of objects) await w.reports(object, "Synced=False", /is held/);
    assert.deepEqual(w.externalWrites(), []);
    await w.follow(objects[0], "To go on with all that are held");
    await w.kube.untilAll(objects, isReady);
    assert.equal(crowds.flatMap(({ team }) => loginsOf(team)).length, 0);
  });

  test("deleting a large list is held", async (w) => {
    const { team, logins } = crowd(w, "all", 30);
    const object = await w.provision("Members", "all", { teamId: "all", ...listing(logins) });
    await w.kube.delete(object);
    await w.reports(object, "Synced=False", /deletion is held/);
    assert.equal(team.members.size, 30);
  });

  test("a link object's member is reported and not fought over, but an observer's is removed", async (w) => {
    const { team, logins } = crowd(w, "core", 3);
    await w.provision("TeamMembership", "link", { teamId: "core", username: logins[1] });
    await w.provision(
      "TeamMembership",
      "observer",
      { teamId: "core", username: logins[2] },
      { policies: ["Observe"] },
    );
    const object = await w.create("Members", "core", { teamId: "core", ...listing([logins[0]]) });
    await w.reports(object, "Synced=False", /a TeamMembership manages core-1 otherwise/);
    assert.deepEqual(loginsOf(team), logins.slice(0, 2));
    await w.settle();
    await w.staysUntouched();
  });

  test("a collaborator set leaves alone what links manage, and the teams that it ignores", async (w) => {
    const api = w.org.addRepository("api");
    const [linked, ignored, stray] = ["linked", "ignored", "stray"].map((name) =>
      w.org.addTeam(name),
    );
    for (const team of [ignored, stray]) team.grant(api, "admin");
    w.org.addMember("alice");
    await w.provision("TeamRepository", "team", {
      teamId: "linked",
      repository: "api",
      permission: "push",
    });
    await w.provision("RepositoryCollaborator", "user", {
      repository: "api",
      username: "alice",
      permission: "push",
    });
    const object = await w.create("RepositoryCollaboratorSet", "api", {
      repository: "api",
      user: [{ username: "alice", permission: "admin" }],
      ignoreTeam: [{ teamId: "ignored" }],
    });
    await w.reports(
      object,
      "Synced=False",
      /RepositoryCollaborator manages alice.*TeamRepository manages linked/,
    );
    assert.deepEqual(
      [linked, ignored, stray].map((team) => team.grants.get(api)),
      ["write", "admin", undefined],
    );
  });

  test("a leaver is not invited again until someone asks", async (w) => {
    const { team, logins } = crowd(w, "core", 2);
    const object = await w.provision("Members", "core", { teamId: "core", ...listing(logins) });
    const leaver = w.github.state.user(logins[0]);
    w.org.removeMember(leaver);
    await w.reports(object, "Synced=False", /core-0 has left/);
    assert.deepEqual(w.org.invitationsSent, []);
    await w.annotate(object, { "crossplane.io/reconcile-requested-at": "again" });
    await w.reports(object, "Ready=False", /pending until core-0 accepts/);
    w.org.acceptInvitation(leaver);
    await w.ready(object);
    assert.deepEqual([loginsOf(team), w.org.invitationsSent.length], [logins, 1]);
  });
}
