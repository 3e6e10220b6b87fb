// Access that goes stays gone, and access that stays is spoken of.
import assert from "node:assert/strict";
import { eventually } from "../../harness/wait.ts";
import { environmentOf, folderOf, plan } from "../cli/run.ts";

const ASK = "crossplane.io/reconcile-requested-at";

export function access(test) {
  test("a leaver is invited again by no kind, until someone asks", async (w) => {
    const [alice, api] = [w.org.addMember("alice"), w.org.addRepository("api")];
    w.org.addTeam("Platform");
    const objects = await Promise.all([
      w.provision("Membership", "alice", { username: "alice" }),
      w.provision("TeamMembership", "alice", { teamId: "platform", username: "alice" }),
      w.provision("RepositoryCollaborator", "alice", {
        repository: "api",
        username: "alice",
        permission: "admin",
      }),
    ]);
    await w.settle();
    w.org.removeMember(alice);
    api.collaborators.remove(alice);
    for (const each of objects) await w.reports(each, "Synced=False", /not invited again/);
    w.org.addTeam("Later");
    const later = await w.create("TeamMembership", "later", { teamId: "later", username: "alice" });
    await w.reports(later, "Synced=False", /not invited again/);
    await w.staysUntouched();

    await w.annotate(objects[0], { [ASK]: "once more" });
    await eventually(() => w.org.acceptInvitation(alice));
    for (const each of [...objects, later]) await w.ready(each);
  });

  test("the token's own user is neither demoted nor removed", async (w) => {
    const { login } = w.github.admin;
    w.org.addMember("second", "admin");
    const extras = { externalName: `acme:${login}` };
    const own = await w.provision("Membership", "own", { username: login, role: "member" }, extras);
    await w.reports(own, "UpToDate=False", /own user/);
    await w.remove(own);
    assert.match((await w.event(own, "LeftExternalResource")).message, /own user/);
    assert.equal(w.org.members.get(w.github.admin), "admin");
  });

  test("an App does not remove the last owner", async (w) => {
    const { login } = w.github.admin;
    const credentials = {
      owner: "acme",
      base_url: `${w.github.url}/`,
      app_auth: [w.github.addApp().auth],
    };
    await w.setCredentials(JSON.stringify(credentials));
    const last = await w.provision(
      "Membership",
      "last",
      { username: login },
      { externalName: `acme:${login}` },
    );
    await w.remove(last);
    assert.match((await w.event(last, "LeftExternalResource")).message, /last owner/);
  });

  test("a Membership that found its user there asks before removing them, and plan says so", async (w) => {
    const bob = w.org.addMember("bob", "admin");
    const forProvider = { username: "bob", role: "admin" };
    const previous = folderOf({ "bob.yaml": [w.manifest("Membership", "bob", forProvider)] });
    const { changes } = await plan(environmentOf(w.github), [], "--previous", previous);
    assert.match(changes[0].notes.join(), /deletion is held.*found bob already/);

    const object = await w.provision("Membership", "bob", forProvider);
    await w.kube.delete(object);
    await w.reports(object, "Synced=False", /deletion is held.*found bob already/);
    await w.follow(object, "To delete this one");
    await w.kube.gone(object);
    assert.equal(w.org.members.get(bob), undefined);
  });

  test("a grant that an archived repository keeps is warned of", async (w) => {
    const [team, api] = [w.org.addTeam("Platform"), w.org.addRepository("api")];
    const grant = await w.provision("TeamRepository", "grant", {
      teamId: "platform",
      repository: "api",
    });
    api.settings.archived = true;
    await w.polls();
    await w.remove(grant);
    const event = await w.event(grant, "LeftExternalResource");
    assert.deepEqual([event.type, team.grants.get(api)], ["Warning", "read"]);
  });

  test("deleting the TeamMembership that invited an outsider withdraws the invitation", async (w) => {
    w.org.addTeam("Platform");
    const bob = w.github.state.addUser("bob");
    const object = await w.create("TeamMembership", "bob", { teamId: "platform", username: "bob" });
    await w.reports(object, "Ready=False", /invitation is pending/);
    await w.remove(object);
    assert.equal(w.org.invitationOf(bob), undefined);
  });
}
