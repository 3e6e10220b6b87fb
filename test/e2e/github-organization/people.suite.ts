import assert from "node:assert/strict";
import { eventually } from "../../harness/wait.ts";

export function people(test) {
  test("an invitation to the organisation is sent once, and again when it expires", async (w) => {
    const bob = w.github.state.addUser("bob");
    w.org.invite(w.github.admin, "someone@example.com");
    const object = await w.create("Membership", "bob", { username: "bob", role: "member" });
    await w.reports(object, "Ready=False", /pending/);
    await w.polls();
    assert.deepEqual(w.methods(), ["PUT"]);

    w.org.invitationOf(bob).expire();
    await eventually(() => assert.ok(w.org.invitationOf(bob)));
    await w.polls();
    assert.deepEqual(w.methods(), ["PUT", "PUT"]);

    await w.remove(object);
    assert.equal(w.org.invitationOf(bob), undefined);
  });

  test("deleting a Membership expels unasked only someone who was invited or named", async (w) => {
    const [found, named, owner] = ["found", "named", "owner"].map((it) => w.org.addMember(it));
    w.org.members.set(owner, "admin");
    const objects = await Promise.all([
      w.provision("Membership", "found", { username: "found" }),
      w.provision("Membership", "named", { username: "named" }, { externalName: "acme:named" }),
      w.provision("Membership", "owner", { username: "owner", downgradeOnDestroy: true }),
    ]);
    await w.staysUntouched();
    await w.kube.delete(objects[0]);
    await w.follow(objects[0], "To keep this one");
    await Promise.all(objects.slice(1).map((object) => w.remove(object)));
    await w.kube.gone(objects[0]);
    assert.deepEqual(
      [found, named, owner].map((user) => w.org.members.get(user)),
      ["member", undefined, "member"],
    );
  });

  test("a renamed user is followed, and a stranger with the old login gets nothing", async (w) => {
    const alice = w.org.addMember("alice");
    const { collaborators } = w.org.addRepository("api");
    const access = { repository: "acme/api", username: "alice", permission: "push" };
    await w.provision("Membership", "alice", { username: "alice", role: "member" });
    await w.provision("RepositoryCollaborator", "access", access);
    await w.settle();
    alice.rename("alicia");
    w.github.state.addUser("alice");
    await w.staysUntouched();

    w.org.members.set(alice, "admin");
    collaborators.remove(alice);
    await eventually(() =>
      assert.deepEqual(
        [w.org.members.get(alice), collaborators.direct.get(alice)],
        ["member", "write"],
      ),
    );
    assert.deepEqual([w.org.invitationsSent, collaborators.invitationsSent], [[], []]);
  });

  test("a repository invitation is edited in place, and replaced once if it expires", async (w) => {
    const bob = w.github.state.addUser("bob");
    const { collaborators } = w.org.addRepository("api");
    const access = { repository: "api", username: "bob", permission: "pull" };
    const object = await w.create("RepositoryCollaborator", "bob", access);
    await w.reports(object, "Ready=False", /pending/);
    await w.edit(object, { permission: "push" });
    await eventually(() => assert.equal(collaborators.invitations.get(bob).role, "write"));
    await w.polls();
    assert.deepEqual(w.methods(), ["PUT", "PATCH"]);

    collaborators.invitations.get(bob).expire();
    await eventually(() => assert.equal(collaborators.invitations.get(bob)?.expired, false));
    await w.polls();
    assert.equal(collaborators.invitationsSent.length, 2);

    collaborators.acceptInvitation(bob);
    await w.ready(object);
    await w.settle();
    assert.ok(!w.github.requests.some(({ path }) => path.includes("/invitations")));
    await w.polls();
    assert.ok(!w.github.requests.some(({ path }) => path.includes("/invitations")));
  });

  test("only the direct role counts, whatever a team adds", async (w) => {
    const [alice, api, team] = [
      w.org.addMember("alice"),
      w.org.addRepository("api"),
      w.org.addTeam("Core"),
    ];
    w.org.customRoles.set("Auditor", "read");
    team.members.set(alice, "member");
    team.grant(api, "admin");
    const access = { repository: "api", username: "alice", permission: "Auditor" };
    const object = await w.provision("RepositoryCollaborator", "alice", access);
    await w.polls();
    assert.deepEqual([api.collaborators.direct.get(alice), w.methods()], ["Auditor", ["PUT"]]);
    await w.remove(object);
    assert.equal(api.collaborators.direct.get(alice), undefined);
  });

  test("a role below the base role, and another owner's repository, are reported", async (w) => {
    w.org.baseRole = "write";
    w.org.addMember("alice");
    w.org.addRepository("api");
    const access = { repository: "api", username: "alice", permission: "pull" };
    const low = await w.create("RepositoryCollaborator", "low", access);
    await w.reports(low, "Synced=False", /Cannot assign alice/);
    const foreign = { ...access, repository: "other/api" };
    const other = await w.create("RepositoryCollaborator", "other", foreign);
    await w.reports(other, "Synced=False", /does not belong to acme/);
  });
}
