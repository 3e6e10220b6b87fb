import assert from "node:assert/strict";
import { test } from "node:test";
import { setUp } from "./client.ts";

const WITH_ROLE = { accept: "application/vnd.github.v3.repository+json" };

test("a team keeps its id across renames and takes its children with it", async (t) => {
  const { org, api } = await setUp(t, { profile: "enterprise-server" });
  const { id, privacy } = await api.json("POST /orgs/acme/teams", { name: "My Téam" });
  assert.equal(privacy, "secret");
  assert.deepEqual(await api.column("/orgs/acme/teams/my-team/members", "login"), ["acme-admin"]);
  assert.equal(await api.status("POST /orgs/acme/teams", { name: "my team" }), 422);
  const child = { name: "child", parent_team_id: id };
  assert.equal(await api.status("POST /orgs/acme/teams", child), 422);

  const path = `/organizations/${org.id}/team/${id}`;
  await api.json(`PATCH ${path}`, { name: "Core", privacy: "closed" });
  await api.json("POST /orgs/acme/teams", child);
  await api.json(`PATCH /api/v3/admin/ldap/teams/${id}/mapping`, { ldap_dn: "cn=core" });
  assert.equal((await api.json(`GET ${path}`)).ldap_dn, "cn=core");
  assert.deepEqual(await api.column(`${path}/teams`, "slug"), ["child"]);
  assert.equal(await api.status("GET /orgs/acme/teams/my-team"), 404);
  await api.json(`DELETE ${path}`);
  assert.deepEqual(await api.json("GET /orgs/acme/teams"), []);
});

test("grants are inherited, and read differently from how they are written", async (t) => {
  const { org, api } = await setUp(t);
  const repository = org.addRepository("a");
  const parent = org.addTeam("parent");
  org.addTeam("child", { parent });
  org.addTeam("security").organizationRole = "read";
  org.customRoles.set("deployer", "write");
  const grant = "/orgs/acme/teams/child/repos/acme/a";
  assert.equal(await api.status(`PUT ${grant}`, { permission: "write" }), 422);
  await api.json(`PUT ${grant}`, { permission: "push" });
  assert.equal(await api.status(`GET ${grant}`), 204);
  assert.deepEqual(await api.column("/orgs/acme/teams/child/repos", "role_name"), ["write"]);

  parent.grant(repository, "deployer");
  await api.json(`DELETE ${grant}`);
  const { role_name, permissions } = await api.json(`GET ${grant}`, undefined, WITH_ROLE);
  assert.deepEqual([role_name, permissions.push, permissions.maintain], ["deployer", true, false]);
  const teams = await api.json("GET /repos/acme/a/teams");
  assert.deepEqual(
    teams.map((team) => `${team.slug} ${team.access_source}`),
    ["parent direct", "security organization"],
  );
});

test("members include child teams', owners are maintainers, strangers are invited", async (t) => {
  const { github, org, api } = await setUp(t);
  const parent = org.addTeam("parent");
  org.addTeam("child", { parent }).addMember(org.addMember("alice"));
  const bob = github.state.addUser("bob");
  const path = "/orgs/acme/teams/parent";
  assert.equal((await api.json(`GET ${path}/memberships/ALICE`)).state, "active");
  const owner = await api.json(`PUT ${path}/memberships/acme-admin`, { role: "member" });
  assert.equal(owner.role, "maintainer");
  assert.equal((await api.json(`PUT ${path}/memberships/bob`)).state, "pending");
  assert.equal(await api.status(`PUT ${path}/memberships/nobody`), 404);
  assert.deepEqual(await api.column(`${path}/members`, "login"), ["acme-admin", "alice"]);
  assert.deepEqual(await api.column(`${path}/invitations`, "role"), ["direct_member"]);

  const { data } = await api.graphql(`{organization(login: "acme") {team(slug: "parent") {privacy
    members(membership: IMMEDIATE, first: 9) {edges {role node {login}}}
    invitations(first: 9) {nodes {invitee {login}}}}}}`);
  assert.deepEqual(data.organization.team, {
    privacy: "VISIBLE",
    members: { edges: [{ role: "MAINTAINER", node: { login: "acme-admin" } }] },
    invitations: { nodes: [{ invitee: { login: "bob" } }] },
  });
  org.acceptInvitation(bob);
  assert.equal((await api.json(`GET ${path}/memberships/bob`)).state, "active");
  await api.json(`DELETE ${path}/memberships/bob`);
  assert.equal(await api.status(`GET ${path}/memberships/bob`), 404);
});
