// The provider polls once an hour here, so whatever is repaired, an event prompted it.
import assert from "node:assert/strict";
import { request } from "node:http";
import { describe } from "node:test";
import { signature } from "../github-simulator/webhooks/receiver.ts";
import { crds } from "../harness/paths.ts";
import { freePort } from "../harness/program.ts";
import { Stage } from "../harness/stage.ts";
import { despiteStalls, eventually } from "../harness/wait.ts";
import { connectWebhooks } from "./github/webhooks.ts";
import { worldTests } from "./github/world.ts";

const address = `127.0.0.1:${await freePort()}`;
const stage = new Stage({
  crds: crds("github", [
    ...["repositories", "teams", "teamrepositories", "teammemberships", "memberships"],
    ...["repositorycollaborators", "branchprotections", "repositoryrulesets", "deploykeys"],
    ...["organizationrulesets", "defaultbranches", "issuelabels", "repositoryfiles"],
    ...["branches", "members", "repositorycollaboratorsets", "repositorycustomproperties"],
    "pullrequests",
  ]),
  flags: { poll: "1h", "github-webhook-bind-address": address },
});
const test = worldTests(stage, "webhooks");

/** Waits until GitHub has had no request for two seconds, and marks. */
async function quiet(w, receiver) {
  await eventually(async () => {
    await receiver.settled();
    w.mark();
    await w.idle(2000);
    assert.deepEqual(w.externalRequests(), []);
  });
}

async function setUp(w) {
  const receiver = await connectWebhooks(w, address);
  const team = w.org.addTeam("core");
  const repository = w.org.addRepository("api");
  const alice = w.org.addMember("alice");
  return { receiver, team, repository, alice };
}

function post(body, headers) {
  return new Promise((resolve, reject) => {
    const sent = request(
      `http://${address}/github`,
      { method: "POST", headers, agent: false },
      (response) => resolve(response.resume().statusCode),
    );
    sent.on("error", reject).end(body);
  });
}

const PUBLIC_KEY = `ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI${"A".repeat(43)}`;
const grant = { teamId: "core", repository: "api", permission: "push" };
const refName = [{ include: ["~DEFAULT_BRANCH"] }];
const ruleset = {
  name: "main",
  target: "branch",
  enforcement: "active",
  rules: [{ deletion: true }],
};

// For each kind: its spec, a change behind its back, and whether that has been undone.
const DRIFTS = {
  Repository: [
    { name: "web", description: "Ours" },
    ({ org }) => org.repository("web").edit({ description: "Theirs" }),
    ({ org }) => org.repository("web").settings.description === "Ours",
  ],
  Team: [
    { name: "ops", description: "Ours" },
    ({ org }) => org.team("ops").edit({ description: "Theirs" }),
    ({ org }) => org.team("ops").description === "Ours",
  ],
  TeamRepository: [
    grant,
    ({ team, repository }) => team.grant(repository, "admin"),
    ({ team, repository }) => team.grants.get(repository) === "write",
  ],
  TeamMembership: [
    { teamId: "core", username: "alice" },
    ({ team, alice }) => team.removeMember(alice),
    ({ team, alice }) => team.members.has(alice),
  ],
  Membership: [
    { username: "alice" },
    ({ org, alice }) => org.removeMember(alice),
    // A leaver is not invited again, so what shows is the look at whether they are invited.
    ({ github }) => github.requests.some(({ route }) => route === "GET /orgs/{org}/invitations"),
  ],
  RepositoryCollaborator: [
    { repository: "api", username: "alice", permission: "push" },
    ({ repository, alice }) => repository.collaborators.add(alice, "admin"),
    ({ repository, alice }) => repository.collaborators.direct.get(alice) === "write",
  ],
  BranchProtection: [
    { repositoryId: "api", pattern: "main", enforceAdmins: true },
    ({ repository }) => repository.protection("main").edit({ isAdminEnforced: false }),
    ({ repository }) => repository.protection("main").settings.isAdminEnforced,
  ],
  RepositoryRuleset: [
    { repository: "api", ...ruleset, conditions: [{ refName }] },
    ({ repository }) => repository.rulesets.named("main").edit({ enforcement: "disabled" }),
    ({ repository }) => repository.rulesets.named("main").settings.enforcement === "active",
  ],
  OrganizationRuleset: [
    { ...ruleset, conditions: [{ refName, repositoryName: [{ include: ["~ALL"] }] }] },
    ({ org }) => org.rulesets.named("main").delete(),
    ({ org }) => org.rulesets.named("main"),
  ],
  DefaultBranch: [
    { branch: "main" },
    ({ repository }) => repository.edit({ default_branch: "next" }),
    ({ repository }) => repository.settings.default_branch === "main",
  ],
  DeployKey: [
    { repository: "api", title: "ci", keySecretRef: { name: "deploy", key: "public" } },
    ({ repository }) => [...repository.deployKeys.values()][0].delete(),
    ({ repository }) => repository.deployKeys.size === 1,
  ],
  IssueLabels: [
    { repository: "api", label: [{ name: "bug", color: "ff0000" }] },
    ({ repository }) => repository.addLabel("stray"),
    ({ repository }) => !repository.labels.get("stray"),
  ],
  RepositoryFile: [
    { repository: "api", file: "docs/OWNERS", content: "ours" },
    ({ repository }) => repository.git.writeFile("docs/OWNERS", "theirs"),
    ({ repository }) => repository.git.readFile("docs/OWNERS") === "ours",
  ],
  Branch: [
    { repository: "api", branch: "release" },
    ({ repository }) => repository.git.deleteBranch("release"),
    ({ repository }) => repository.git.branches.has("release"),
  ],
  Members: [
    { teamId: "core", members: [{ username: "alice" }] },
    ({ team, alice }) => team.removeMember(alice),
    ({ team, alice }) => team.members.has(alice),
  ],
  RepositoryCollaboratorSet: [
    { repository: "api", team: [{ teamId: "core", permission: "push" }] },
    ({ repository, alice }) => repository.collaborators.add(alice, "admin"),
    ({ repository, alice }) => !repository.collaborators.direct.has(alice),
  ],
  RepositoryCustomProperty: [
    { repository: "api", propertyName: "tier", propertyValue: ["gold"] },
    ({ repository }) => repository.setProperty("tier", "tin"),
    ({ repository }) => repository.documents.get("properties").tier === "gold",
  ],
  PullRequest: [
    { baseRepository: "api", headRef: "next", baseRef: "main", title: "Ours" },
    ({ repository }) => {
      const [{ id }] = repository.documents.list("pulls");
      repository.documents.patch(`pulls/${id}`, { title: "Theirs" });
      repository.emit("pull_request", "edited");
    },
    ({ repository }) => repository.documents.list("pulls")[0].title === "Ours",
  ],
};

describe("GitHub", { concurrency: true }, () => {
  for (const [kind, [spec, drift, repaired]] of Object.entries(DRIFTS)) {
    test(`${kind} is repaired`, async (w) => {
      const things = { github: w.github, org: w.org, ...(await setUp(w)) };
      things.repository.git.addBranch("next");
      things.repository.git.writeFile("NEWS", "new", { branch: "next" });
      w.org.documents.set("properties/schema/tier", {
        property_name: "tier",
        value_type: "string",
      });
      const metadata = { name: "deploy", namespace: w.name };
      await w.kube.create({ ...w.secret, metadata, stringData: { public: PUBLIC_KEY } });
      await w.provision(
        kind,
        "subject",
        spec,
        kind === "DefaultBranch" ? { externalName: "api" } : {},
      );
      await quiet(w, things.receiver);
      drift(things);
      assert.ok(!repaired(things));
      await eventually(() => assert.ok(repaired(things)));
    });
  }

  test("the echo of our own write is free, and so is what nobody manages", async (w) => {
    const { receiver, team, repository } = await setUp(w);
    const object = await w.provision("TeamRepository", "grant", grant);
    await quiet(w, receiver);
    const echo = receiver.deliveries.find(({ event }) => event === "team_add");
    receiver.deliver(echo.event, echo.payload);
    await eventually(() => assert.equal(w.github.requests[0]?.status, 304));
    await w.idle(1000);
    assert.equal(w.github.requests.length, 1);
    assert.deepEqual(w.writesTo(object), []);

    w.mark();
    team.grant(w.org.addRepository("unmanaged"), "admin");
    repository.push();
    await receiver.settled();
    await w.idle(1000);
    assert.deepEqual(w.externalRequests(), []);
  });

  test("a forged, oversized or stranger's delivery causes no request", (w) =>
    w.beside(async (stranger) => {
      const { receiver, team, repository } = await setUp(w);
      const theirs = await connectWebhooks(stranger, address);
      await w.provision("TeamRepository", "grant", grant);
      await quiet(w, receiver);
      receiver.active = false;
      team.revoke(repository);
      const body = JSON.stringify(receiver.deliveries.find((d) => d.event === "team_add").payload);
      const send = (text, secret, headers = {}) =>
        post(text, {
          "x-github-event": "team_add",
          ...(secret !== undefined && { "x-hub-signature-256": signature(secret, text) }),
          ...headers,
        });
      const gets = (status, ...delivery) =>
        despiteStalls(async () => assert.equal(await send(...delivery), status));

      await gets(401, body);
      await gets(401, body, "");
      await gets(401, body, "wrong");
      await gets(202, body, theirs.secret);
      await gets(400, body.slice(1), receiver.secret);
      const oversized = body.padEnd((5 << 20) + 1);
      await gets(413, oversized, receiver.secret);
      // With no length declared, the connection may be closed before the answer is read.
      await gets(413, oversized, receiver.secret, { "transfer-encoding": "chunked" }).catch(
        (error) => assert.match(error.code, /^(EPIPE|ECONNRESET)$/),
      );
      await w.idle(1500);
      assert.deepEqual(w.externalRequests(), []);

      // The form that a hook sends by default, at the size limit.
      const form = `${new URLSearchParams({ payload: body })}`.padEnd(5 << 20, "+");
      const type = { "content-type": "application/x-www-form-urlencoded" };
      await gets(202, form, receiver.secret, type);
      await eventually(() => assert.equal(team.grants.get(repository), "write"));
    }));

  test("an empty secret is refused", async (w) => {
    await connectWebhooks(w, address);
    await w.kube.patch(w.secret, { stringData: { hook: "\n" } });
    await w.reports(w.config, "Ready=False", /webhookSecretRef.*empty/);
  });
});
