import assert from "node:assert/strict";
import { example, load } from "../../harness/paths.ts";
import { eventually } from "../../harness/wait.ts";
import { connectWebhooks } from "../github/webhooks.ts";
import { credentialsFor, NO_POLLS, type World, type worldTests } from "../github/world.ts";
import { finds, REMOVE, shown } from "./support.ts";

const KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f";
const KINDS = [
  "Repository",
  "Team",
  "TeamRepository",
  "TeamMembership",
  "RepositoryCollaborator",
  "Membership",
  "DeployKey",
  "RepositoryWebhook",
];
const except = [{ kind: "membership", externalName: "ACME:acme-admin" }];

/** A repository, a team with a grant and a child, and a member, all declared. */
async function declareAll(w: World) {
  const api = w.org.addRepository("api");
  const core = w.org.addTeam("core");
  const night = w.org.addTeam("night", { parent: core });
  const alice = w.org.addMember("alice");
  night.addMember(alice);
  await Promise.all([
    w.provision("Repository", "api", { name: "api" }, { externalName: "api" }),
    ...[core, night].map(({ name, id }) =>
      w.provision("Team", name, { name }, { externalName: `${id}` }),
    ),
    w.provision("TeamRepository", "grant", {
      teamId: "core",
      repository: "api",
      permission: "push",
    }),
    w.provision("TeamMembership", "alice", { teamId: "night", username: "Alice" }),
  ]);
  return { api, core, night, alice };
}

export function githubInventory(test: ReturnType<typeof worldTests>, address: string): void {
  test("reports all that is added by hand, and removes just the access", async (w) => {
    const { api, core, night, alice } = await declareAll(w);
    const inventory = await w.provision("Inventory", "all", { kinds: KINDS, except });
    await finds(w, inventory, []);

    const mallory = w.github.state.addUser("mallory");
    const boss = w.org.addMember("boss", "admin");
    const leak = w.org.addRepository("leak", { visibility: "public" });
    api.collaborators.add(mallory, "admin");
    api.collaborators.invite(w.github.admin, w.github.state.addUser("guest"), "push");
    core.grant(leak, "pull");
    night.grant(api, "admin");
    core.addMember(alice);
    const key = api.addDeployKey("mine", KEY);
    const hook = api.addHook({ config: { url: "https://hooks.example.com/hunter2" } });
    await finds(w, inventory, [
      "Repository leak",
      "Membership acme:boss",
      "RepositoryCollaborator api:mallory",
      "RepositoryCollaborator api:guest",
      `TeamRepository ${core.id}:leak`,
      `TeamRepository ${night.id}:api`,
      `TeamMembership ${core.id}:alice`,
      `DeployKey api:${key.id}`,
      `RepositoryWebhook ${hook.id}`,
    ]);
    await w.event(inventory, "Undeclared");
    assert.equal(
      (await w.stage.provider.metrics()).sum("frugal_undeclared_resources", {
        object: `${w.name}/all`,
      }),
      9,
    );
    assert.doesNotMatch(JSON.stringify(await w.kube.get(inventory)), /hunter2/);
    await w.settle();
    await w.staysUntouched();
    assert.deepEqual(w.kubeWrites(), []);

    await w.edit(inventory, REMOVE);
    await finds(w, inventory, ["Repository leak"]);
    assert.deepEqual(
      [
        api.collaborators.direct.size,
        api.collaborators.invitations.size,
        api.deployKeys.size,
        api.hooks.size,
        night.grants.size,
        core.members.size,
      ],
      [0, 0, 0, 0, 0, 0],
    );
    assert.deepEqual(
      [w.org.members.has(boss), core.grants.get(api), night.members.has(alice)],
      [false, "write", true],
    );
    assert.ok(w.org.repository("leak"));
    assert.equal(w.writes().length, 8);
  });

  test("demotes an owner whom a team needs, and never removes its own user", async (w) => {
    const { night, alice } = await declareAll(w);
    w.org.members.set(alice, "admin");
    w.mark();
    const inventory = await w.provision("Inventory", "all", { kinds: ["Membership"], ...REMOVE });
    await w.reports(inventory, "DeletionHeld=True", /yet to find nothing/);
    await w.staysUntouched();
    await w.follow(inventory, "remove the access there", "DeletionHeld");
    await finds(w, inventory, ["Membership acme:acme-admin"]);
    assert.match((await shown(w, inventory)).found[0].note, /own user/);
    assert.deepEqual([w.org.members.get(alice), night.members.has(alice)], ["member", true]);
    assert.equal(w.org.members.get(w.github.admin), "admin");
  });

  test("counts what a set lists, and follows renames", async (w) => {
    const { api, core, alice } = await declareAll(w);
    const tools = w.org.addRepository("tools");
    tools.collaborators.add(w.github.state.addUser("bob"), "push");
    await w.provision("Members", "core", {
      teamIdRef: { name: "core" },
      members: [{ username: "ALICE" }],
    });
    await w.provision("RepositoryCollaboratorSet", "tools", {
      repository: "tools",
      user: [{ username: "bob" }],
      team: [{ teamIdRef: { name: "core" }, permission: "push" }],
    });
    const inventory = await w.provision("Inventory", "all", { ...REMOVE, except });
    await finds(w, inventory, []);
    await w.settle();
    tools.rename("toolbox");
    alice.rename("alicia");
    await w.polls(8);
    await finds(w, inventory, []);
    assert.deepEqual(w.methods(), []);
    assert.deepEqual([core.grants.size, core.members.size, core.grants.has(api)], [2, 1, true]);
  });

  test("removes nothing while a grant moves to another object", async (w) => {
    const { api, core } = await declareAll(w);
    const inventory = await w.provision("Inventory", "all", {
      ...REMOVE,
      except,
      removeAfter: "0s",
    });
    await finds(w, inventory, []);
    await w.settle();
    const heir = await w.create("TeamRepository", "heir", {
      teamIdRef: { name: "core" },
      repository: "api",
      permission: "push",
    });
    await w.remove(w.manifest("TeamRepository", "grant", {}));
    await w.ready(heir);
    await w.staysUntouched();
    assert.equal(core.grants.get(api), "write");
  });

  test("removes nothing with a weaker token, nor what a stronger one then shows", async (w) => {
    const { api } = await declareAll(w);
    const hidden = w.org.addRepository("hidden");
    hidden.addDeployKey("ci", KEY);
    const partial = w.github.addToken({ user: w.github.admin });
    partial.hiddenRepositories.add(hidden);
    await w.setCredentials(credentialsFor(w.github, { token: partial.value }));
    await w.settle();
    const inventory = await w.provision("Inventory", "all", { ...REMOVE, except });
    await finds(w, inventory, []);

    const weak = w.github.addToken({ user: w.github.admin, weak: true });
    await w.setCredentials(credentialsFor(w.github, { token: weak.value }));
    await w.reports(inventory, "Synced=False", /cannot list/);
    api.collaborators.add(w.github.state.addUser("mallory"), "admin");
    await w.polls(5);
    await w.setCredentials(credentialsFor(w.github));
    await w.reports(inventory, "DeletionHeld=True", /yet to find nothing/);
    await w.polls(5);
    assert.deepEqual(w.methods(), []);
  });

  test("an event prompts it", NO_POLLS, async (w) => {
    await connectWebhooks(w, address);
    const { api, core } = await declareAll(w);
    const [{ spec }] = load(example("estate/inventory.yaml"));
    const inventory = await w.provision("Inventory", "all", { ...spec.forProvider, except });
    await finds(w, inventory, []);
    const key = api.addDeployKey("mine", KEY);
    core.grant(w.org.addRepository("new"), "admin");
    await finds(w, inventory, [`DeployKey api:${key.id}`, `TeamRepository ${core.id}:new`]);
  });

  test("lists a hundred of many, and the brake holds their removal", async (w) => {
    const core = w.org.addTeam("core");
    const inventory = await w.provision("Inventory", "all", {
      kinds: ["TeamRepository"],
      ...REMOVE,
    });
    for (let n = 0; n < 130; n++) core.grant(w.org.addRepository(`r${n}`), "push");
    await w.reports(inventory, "DeletionHeld=True", /too many/);
    const { undeclared, found } = await shown(w, inventory);
    assert.deepEqual([undeclared, found.length, core.grants.size], [130, 100, 130]);
    assert.ok((await w.stage.provider.metrics()).sum("frugal_deletions_held") > 0);
    await w.follow(inventory, "remove the access there", "DeletionHeld");
    await eventually(() => assert.equal(core.grants.size, 0));
  });
}
